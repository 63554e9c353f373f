"""A page in the browser in which to edit a world, play it, and watch the search.

The page holds the texts that are being edited, and sends them with each request. Its `tab` in the `server` passes
requests to `workers`, where the `jobs` answer them, so no rules ever run in the server or in the page.
"""
