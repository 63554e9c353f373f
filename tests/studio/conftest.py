from helpers.browser_support import browser, shared_tab, tab  # noqa: F401
