from playwright.sync_api import expect

from benchmark import runs, versions
from benchmark.uploads import storing
from benchmark.uploads.checking import Candidate
from modeling.formats.matching import Match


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
        page.get_by_role("checkbox").first.press("Space")
    expect(page.get_by_role("checkbox").first).to_be_focused()
    with page.expect_navigation():
        page.get_by_label("Split").select_option("test")
    for key, entry in [("j", second), ("k", first)]:
        with page.expect_navigation():
            page.keyboard.press(key)
        expect(page.get_by_role("heading", level=1)).to_have_text(entry.title)
        expect(outputs).to_have_count(1)

    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 400


def test_a_sentence_lights_up_its_sources(project, add_pair, researcher, page_for):
    for number in range(2):
        add_pair(f"a{number}", f"b{number}")
    version = versions.freeze(project).version
    texts = {"a": "😀 The pool was warm. Llamas graze outside.", "b": "Tiny rooms.", "common": ""}
    other = texts | {"a": "Quite another thing."}
    outputs = {"One": {0: texts, 1: texts}, "Two": {0: texts, 1: other}}
    storing.store(version, [Candidate(name, [], Match(own)) for name, own in outputs.items()])
    page = page_for(researcher)
    page.goto(f"{version.get_absolute_url()}side-by-side/")
    output, lit = page.locator(".comparison section").first, page.locator("#sources .is-lit")
    expect(output.locator(".unsupported")).to_have_text(["Llamas graze outside."])
    expect(output.locator(".shared")).to_have_text(["The pool"])

    output.get_by_text("was warm").hover()
    expect(lit).to_have_text(["The pool was warm."])
    expect(lit).to_be_in_viewport()
    page.keyboard.press("n")
    expect(page.locator("#behind")).to_contain_text("Unsupported")
    expect(lit).to_have_count(0)
    page.set_viewport_size({"width": 400, "height": 700})
    page.keyboard.press("n")
    expect(page.locator("#behind li")).to_contain_text(["Small rooms."])
    expect(page.locator("#behind li")).to_be_in_viewport()
    expect(output.locator(".is-current")).to_be_in_viewport()

    first, second = version.entries.all()
    with page.expect_navigation():
        page.get_by_label("Sort").select_option(label="Most disagreement first")
    expect(page.get_by_role("heading", level=1)).to_have_text(second.title)
    link = page.get_by_label("Link to this").input_value()
    page.keyboard.press("/")
    page.keyboard.type(first.key)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="pair 1 of 1 found")).to_be_visible()
    page.goto(link)
    expect(page.get_by_role("heading", level=1)).to_have_text(second.title)


def test_the_sheet_of_sources_never_covers_the_focus_on_a_phone(product_version, page_for):
    lead = product_version.project.members.get(role="lead")
    page = page_for(lead, viewport={"width": 400, "height": 800})
    page.goto(f"{product_version.get_absolute_url()}side-by-side/")
    page.keyboard.press("n")
    expect(page.locator(".sentence:focus")).to_have_count(1)
    while page.locator(":focus").count():
        if not page.locator("#behind:focus-within, #sources:focus").count():
            focused, sheet = (page.locator(name).bounding_box() for name in (":focus", "#behind"))
            assert focused["y"] < sheet["y"]
        page.keyboard.press("Tab")
