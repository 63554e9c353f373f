from helpers.browser_support import tab, tabs  # noqa: F401
