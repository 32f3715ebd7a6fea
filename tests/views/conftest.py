from browsing import browser, page  # noqa: F401
