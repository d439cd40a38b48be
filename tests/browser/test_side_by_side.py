from playwright.sync_api import expect

from benchmark import runs


def test_reading_by_keyboard_keeps_the_split_and_the_runs(version, researcher, page_for):
    for length in (2, 9):
        runs.execute(
            runs.create(version, system="lexrank-tfidf", settings={"common_words": length})
        )
    first, second = version.entries.filter(split="test")
    page = page_for(researcher)
    page.goto(version.get_absolute_url())
    page.get_by_role("link", name="Read side by side").click()
    outputs = page.get_by_role("heading", name="LexRank")
    expect(outputs).to_have_count(2)

    with page.expect_navigation():
        page.get_by_role("checkbox").first.click()
    with page.expect_navigation():
        page.get_by_label("Split").select_option("test")
    for key, entry in [("j", second), ("k", first)]:
        with page.expect_navigation():
            page.keyboard.press(key)
        expect(page.get_by_role("heading", level=1)).to_have_text(entry.title)
        expect(outputs).to_have_count(1)

    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 400
