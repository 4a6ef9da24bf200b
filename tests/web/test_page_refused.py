"""A view's controls may be used though the server has refused all that it asked."""

import pytest

pytestmark = pytest.mark.process

USE_EVERY_CONTROL = """() => {
  const controls = [...document.querySelectorAll("main :is(button, select, input)")].filter(
    (it) => it.checkVisibility() && !it.disabled && !it.closest("[inert]") && it.type !== "file",
  );
  for (const it of controls) {
    if (it.matches("button, [type=checkbox]")) it.click();
    else for (const type of ["input", "change"]) it.dispatchEvent(new Event(type));
  }
  for (const key of ["ArrowLeft", "ArrowRight", "Home", "End", "f", "h", "u", " "])
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  return controls.length;
}"""


@pytest.mark.parametrize("view", ["play", "breed", "inside", "tree", "arena"])
def test_nothing_fails_in_a_view_that_has_nothing_to_show(context, server, view):
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: "Refused." in str(error) or faults.append(error.stack))
    page.route(
        lambda url: "/api/" in url and "/api/games?" not in url,
        lambda it: it.fulfill(status=400, json={"error": "Refused."}),
    )
    page.goto(f"{server.address}#{view}")
    page.locator("fieldset.view:not([disabled])").wait_for(timeout=3000)
    assert page.evaluate(USE_EVERY_CONTROL)
    page.wait_for_timeout(300)
    assert not faults, faults
