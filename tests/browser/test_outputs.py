import re

from playwright.sync_api import expect

from annotation import projects
from annotation.models import Role

# METHODS.md, with plain stemming and all references.
FIGURES = {"LexRank": ["33.10", "9.32", "19.27"], "DedupLED": ["52.54", "27.01", "31.53"]}


def test_from_three_published_files_to_the_leaderboard(shop, outsider, shared, page_for, run_jobs):
    page = page_for(projects.add_member(shop, user=outsider, role=Role.RESEARCHER))
    page.goto("/projects/shop/datasets/")
    page.get_by_label("Files of outputs").set_input_files(
        sorted((shared / "coqasum/outputs").iterdir())
    )
    with page.expect_navigation():
        page.get_by_role("button", name="Check the files").click()
    run_jobs()
    expect(page.get_by_text("All matched")).to_have_count(3)
    expect(page.get_by_text("a new version of 144 products")).to_be_visible()
    for at, name in enumerate(["DedupLED", "LED", "LexRank"]):
        page.get_by_label("System name").nth(at).fill(name)
    with page.expect_navigation():
        page.get_by_role("button", name="Store and score").click()
    run_jobs()
    page.wait_for_url("**/1/leaderboard/")

    for name, figures in FIGURES.items():
        shown = page.get_by_role("row").filter(has_text=name).first.inner_text()
        numbers = re.findall(r"\d+\.\d+", shown)
        for figure in figures:
            low, high = map(float, numbers[numbers.index(figure) + 1 :][:2])
            assert float(figure) - 3 < low < float(figure) < high < float(figure) + 3
