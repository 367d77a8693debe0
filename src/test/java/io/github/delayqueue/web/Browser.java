package io.github.delayqueue.web;

import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.assertj.core.api.Assertions;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/**
 * An installed Chromium, without a window, that can reach only this machine. The properties {@code
 * browser.binary} and {@code browser.driver} name other programs than Debian's.
 */
final class Browser implements AutoCloseable {
  final RemoteWebDriver driver;
  private final ChromeDriverService service;

  Browser() throws IOException {
    service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(
                new File(System.getProperty("browser.driver", "/usr/bin/chromedriver")))
            .build();
    service.start();
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(System.getProperty("browser.binary", "/usr/bin/chromium"))
            .addArguments(
                "--headless",
                // Chromium's sandbox does not start as root, or in most containers.
                "--no-sandbox",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
                "--window-size=1280,800");
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, Level.WARNING.getName()));
    try {
      driver = new RemoteWebDriver(service.getUrl(), options, false);
    } catch (RuntimeException e) {
      service.stop();
      throw e;
    }
  }

  /** Waits until the page has each of the texts, where any white space counts as one space. */
  void shows(String... texts) {
    eventually(() -> Assertions.assertThat(text("body")).contains(texts));
  }

  String text(String selector) {
    return driver.findElement(By.cssSelector(selector)).getText().replaceAll("\\s+", " ");
  }

  List<WebElement> all(String selector) {
    return driver.findElements(By.cssSelector(selector));
  }

  /** Clicks the first link or button whose text begins so. */
  void click(String text) {
    By target = By.xpath("(//a|//button)[starts-with(normalize-space(), '" + text + "')]");
    eventually(() -> driver.findElement(target).click());
  }

  Object run(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  /** What the console has got since the last call, apart from the statuses of error pages. */
  List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .filter(message -> !message.contains("Failed to load resource"))
        .toList();
  }

  static void eventually(ThrowingRunnable check) {
    Awaitility.await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(30))
        .atMost(Duration.ofSeconds(30))
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(check);
  }

  @Override
  public void close() {
    driver.quit();
    service.stop();
  }
}
