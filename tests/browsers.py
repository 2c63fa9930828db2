"""Headless browsers that reach for nothing but the page."""

import os
import shutil

import pytest
from selenium import webdriver


def programs(browsers, driver):
    found = next(filter(None, map(shutil.which, browsers)), None), shutil.which(driver)
    if not all(found):
        pytest.skip(f"needs {browsers[0]} and {driver}")
    return found


def chromium(downloads):
    settings = webdriver.ChromeOptions()
    settings.binary_location, driver = programs(["chromium", "google-chrome"], "chromedriver")
    quiet = ("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic")
    for flag in ("--headless", "--disable-gpu", "--no-first-run", *quiet, *["--no-sandbox"] * (os.geteuid() == 0)):
        settings.add_argument(flag)
    settings.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(settings, webdriver.ChromeService(driver))


def firefox(downloads):
    settings = webdriver.FirefoxOptions()
    settings.binary_location, driver = programs(["firefox-esr", "firefox"], "geckodriver")
    settings.add_argument("-headless")
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,
    }
    for name, value in preferences.items():
        settings.set_preference(name, value)
    return webdriver.Firefox(settings, webdriver.FirefoxService(driver))


BROWSERS = {"chromium": chromium, "firefox": firefox}
