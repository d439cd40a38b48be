from playwright.sync_api import expect


def test_moving_sentences_by_keyboard(lead, page_for, gadget_aspects, add_sentences):
    battery, screen = gadget_aspects.values()
    add_sentences("one", "two", "three", "four", aspect=battery)
    page = page_for(lead)
    page.goto(f"/projects/hotels/aspects/?aspect={battery.pk}")
    outcome = page.locator("#outcome")

    for key in "jj2":
        page.keyboard.press(key)
    expect(outcome).to_have_text("Moved 1 sentence to screen.")
    expect(page.get_by_role("checkbox", name="three")).to_be_focused()
    for key in ["Space", "k", "Space", "2"]:
        page.keyboard.press(key)
    expect(outcome).to_have_text("Moved 2 sentences to screen.")
    expect(page.locator("#picture a").last).to_contain_text("75%")
    assert {sentence.text for sentence in screen.sentences.all()} == {"one", "two", "three"}

    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 400


def test_reordering_keeps_the_focus(project, lead, page_for):
    page = page_for(lead)
    page.goto("/projects/hotels/aspects/list/")
    page.get_by_label("Move food up").press("Enter")
    expect(page.locator("#aspect-list h3").nth(1)).to_contain_text("food")
    page.keyboard.press("Enter")
    expect(page.locator("#aspect-list h3").first).to_contain_text("food")
    assert project.aspects.first().name == "food"
