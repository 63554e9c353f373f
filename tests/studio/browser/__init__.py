"""The studio's page, in real browsers. It is a package so that its files share them."""
