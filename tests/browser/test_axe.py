from tests.browser.axe import violations

PLANT = """() => {
  const main = document.querySelector("main");
  main.insertAdjacentHTML("beforeend", `<input id="nameless"><h4>Too deep</h4>
    <p id="faint">Faint</p><div><a href="#a">a</a><a href="#b">b</a></div>`);
  document.querySelector("#faint").style.color = "#ddd";
  for (const link of main.lastElementChild.children) {
    link.style.cssText = "display: block; width: 10px; height: 10px; font-size: 8px";
  }
}"""


def test_planted_faults_of_each_rule_set_are_found_under_our_policy(page, live_server):
    response = page.goto(f"{live_server.url}/sign-in/")
    assert "script-src 'self';" in response.headers["content-security-policy"]
    assert violations(page) == []
    page.evaluate(PLANT)
    broken = {line.split()[0] for line in violations(page)}
    assert broken == {"label", "color-contrast", "target-size", "heading-order"}
