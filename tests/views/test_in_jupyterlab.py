"""Step, click and drag in a real JupyterLab, and look at what it shows."""

import nbformat
import pytest
from playwright.sync_api import expect
from views_support import hottest, word_count

pytestmark = pytest.mark.browser
expect.set_options(timeout=30_000)

WORD_COUNT = """from mrteach import Job
Job("words.py", "sum.py", combiner="sum.py", reducers=2).explore("words.txt")"""
STAGES = ["split", "records", "map", "partition", "combine", "shuffle", "sort", "group", "reduce"]


class View:
    def __init__(self, page):
        self.page, self.root = page, page.locator(".mrteach.explorer")
        self.caption = self.root.locator(".caption")
        self.root.wait_for()

    def items(self, stage, state=""):
        return self.root.locator(f'[data-item^="{stage}."]{state}')

    def go(self, name):
        self.root.locator(f"nav [name={name}]").click()

    def is_at(self, name):
        expect(self.root.locator("nav [aria-current]")).to_have_attribute("name", name)

    def button(self, name):
        return self.root.get_by_role("button", name=name)

    def type_input(self, text):
        self.root.locator("textarea").fill(text)

    def drag(self, slider, to):
        slider.scroll_into_view_if_needed()
        box = slider.bounding_box()
        y = box["y"] + box["height"] / 2
        self.page.mouse.move(box["x"] + box["width"] / 2, y)
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + to * (box["width"] - 2) + 1, y, steps=8)
        self.page.mouse.up()
        expect(self.root).to_have_attribute("aria-busy", "false")


@pytest.fixture(scope="module")
def notebook(lab):
    page = lab.open(WORD_COUNT)
    yield View(page)
    page.close()


@pytest.fixture
def view(notebook, lab):
    notebook.go("all")
    notebook.page.keyboard.press("Escape")
    yield notebook
    assert lab.errors == []


def test_it_fits_a_projector(view):
    panel = view.page.locator(".jp-WindowedPanel-outer").bounding_box()
    assert view.root.bounding_box()["height"] <= panel["height"]
    for name in ["all", *STAGES, "output", "load", "timeline"]:
        view.go(name)
        scale = view.root.locator(".scene").evaluate("it => it.getScreenCTM().a")
        assert scale >= 0.75, name
    view.page.evaluate("jupyterapp.shell.expandLeft()")
    view.page.wait_for_function("it => it.clientWidth < 900", arg=view.root.element_handle())
    cramped = "all => all.filter(it => it.scrollWidth > it.clientWidth).map(it => it.textContent)"
    assert view.root.locator("nav, nav button, .bar, .controls").evaluate_all(cramped) == []
    view.page.evaluate("jupyterapp.shell.collapseLeft()")


def test_a_clicker_and_the_arrow_keys_turn_the_stages(view):
    for number, name in enumerate(STAGES):
        view.page.keyboard.press("PageDown" if number % 2 else "ArrowRight")
        view.is_at(name)
    view.page.keyboard.press("PageUp")
    view.is_at("group")
    expect(view.caption).to_contain_text("make 6 groups")
    view.button("Previous stage").click()
    view.is_at("sort")


def test_records_are_stepped_through_both_ways(view):
    view.go("map")
    shown = view.items("map", ":not(.hidden)")
    expect(shown).to_have_count(11)
    view.page.keyboard.press("ArrowDown")
    expect(shown).to_have_text([r"the\t1", r"cat\t1", r"sat\t1"])
    view.button("Next record").click()
    expect(view.caption).to_have_text("For the record at offset 12, the mapper gives 3 pairs.")
    expect(shown).to_have_count(6)
    view.page.keyboard.press("ArrowUp")
    expect(shown).to_have_count(3)


def test_it_plays_until_it_is_paused(view):
    view.button("Play").click()
    view.is_at("records")
    expect(view.items("records", ":not(.hidden)")).not_to_have_count(0)
    view.page.keyboard.press("p")
    expect(view.button("Play")).to_be_visible()


def test_a_click_lights_where_a_line_came_from_and_where_it_went(view):
    view.items("reduce").filter(has_text="cat").click()
    expect(view.items("records", ".lit")).to_have_text(["0the cat sat", "24the cat ran"])
    expect(view.caption).to_have_text("This output line came from 2 input lines (offsets 0, 24).")
    view.items("records").filter(has_text="the end").click()
    view.go("output")
    expect(view.items("output", ".lit")).to_have_text([r"end\t1\n", r"the\t4\n"])
    view.page.keyboard.press("Escape")
    expect(view.root.locator(".lit")).to_have_count(0)


def test_it_follows_the_dark_theme(view, lab):
    expect(view.root).to_have_css("background-color", "rgb(255, 255, 255)")
    lab.command(view.page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(view.root).to_have_css("background-color", "rgb(21, 24, 29)")
    expect(view.items("map").first.locator("text").last).to_have_css("fill", "rgb(240, 243, 247)")


def test_a_killed_task_is_tried_again(view):
    view.root.get_by_label("Kill a task").select_option("map 1")
    view.is_at("timeline")
    expect(view.caption).to_contain_text("map 1 was killed")
    expect(view.root.locator('[data-task="map 1"]')).to_have_count(2)
    view.root.locator('[data-task="reduce 0"]').click()
    expect(view.caption).to_contain_text("reduce 0 was killed")


def test_the_controls_run_the_job_again(view):
    view.root.get_by_label("Combiner").uncheck()
    sent = word_count().run("words.txt").counters["Reduce shuffle bytes"]
    expect(view.root.locator(".shuffled b")).to_have_text(f"{sent} bytes")
    view.drag(view.root.locator("input[name=split_size]"), to=1)
    expect(view.caption).to_contain_text("in 1 split ")
    slider = view.root.locator("input[name=reducers]")
    place = slider.bounding_box()["x"]
    view.drag(slider, to=0)
    expect(view.root.locator(".load")).to_have_text(["11"])
    assert slider.bounding_box()["x"] == place  # It has not moved from under the hand.
    view.page.keyboard.press("PageDown")  # The slider has the focus, but a clicker still works.
    view.is_at("split")


def test_edits_run_stay_text_and_fail_in_words(view):
    view.button("Edit input").click()
    view.type_input("<b>x</b> $x$ $x$\n")
    expect(view.items("reduce")).to_have_count(2)
    assert set(view.items("reduce").all_text_contents()) == {"$x$2", "<b>x</b>1"}
    view.items("reduce").filter(has_text="$x$").click()
    expect(view.caption).to_have_text("This output line came from 1 input line (offset 0).")
    expect(view.root.locator(".stage b, mjx-container")).to_have_count(0)
    view.type_input("".join(f"w{number}\n" for number in range(30)))
    view.root.locator("[data-rest]").first.click()
    expect(view.items("reduce")).to_have_count(30)
    view.button("Fit").click()
    expect(view.button("Show all")).to_be_visible()
    view.type_input("x" * 200_000)
    expect(view.root.get_by_role("alert")).to_contain_text("too much to edit")
    view.button("Undo all edits").click()
    expect(view.items("reduce")).to_have_count(6)
    expect(view.root.get_by_role("alert")).to_be_hidden()
    view.button("Edit input").click()


def test_the_saved_page_steps_with_no_kernel_and_no_network(view, chromium, tmp_path):
    with view.page.expect_download() as download:
        view.button("Save").click()
    download.value.save_as(tmp_path / "saved.html")
    page = chromium.new_page(offline=True)
    page.goto((tmp_path / "saved.html").as_uri())
    saved = View(page)
    page.keyboard.press("End")
    saved.items("output").filter(has_text="dog").click()
    expect(saved.caption).to_have_text("This output line came from 1 input line (offset 12).")
    expect(saved.root.locator("input")).to_have_count(0)
    page.close()


def test_text_keeps_to_its_chip_and_unknown_links_light_the_task(chromium, tmp_path):
    page = chromium.new_page(offline=True)
    page.goto(word_count(maps=1).explore("odd.txt").save(tmp_path / "odd.html").as_uri())
    view = View(page)
    expect(view.items("map").filter(has_text="</script>")).to_have_count(1)
    assert view.root.locator("[data-item]").evaluate_all(
        "all => all.every(it => it.getBBox().width <= it.firstChild.getBBox().width + 1)"
    )
    job = hottest().replace(mapper="at_the_end.py")
    page.goto(job.explore("Temp.dat").save(tmp_path / "end.html").as_uri())
    view.items("map").first.click()
    expect(view.items("records", ".lit")).to_have_count(4)
    expect(view.caption).to_contain_text("its whole task is lit")
    page.close()


def test_figures_show_once_tables_stay_text_and_sliders_screen(lab):
    page = lab.open(
        "%matplotlib inline\nimport matplotlib.pyplot\nfrom mrteach import Job\n"
        'walk = Job("words.py", "sum.py").trace("odd.txt")\nwalk.figure("map")',
        'walk.table("records").head(1)',
        'Job("fields.py", "max.py").trace("Temp.dat").sliders()',
    )
    expect(page.locator(".sliders svg")).to_contain_text("1 part file")
    expect(page.locator(".jp-OutputArea-output img")).to_have_count(1)
    expect(page.locator("td").last).to_have_text("<b>x</b> $x$ café")
    page.locator(".noUi-handle").last.press("ArrowRight")
    expect(page.locator(".sliders svg")).to_contain_text("2 part files")
    expect(page.locator("mjx-container")).to_have_count(0)
    page.close()


def test_a_notebook_that_was_not_run_shows_the_picture(lab):
    data, metadata = hottest().explore("Temp.dat")._repr_mimebundle_()
    del data["application/vnd.jupyter.widget-view+json"]  # As the lessons are saved.
    output = nbformat.v4.new_output("display_data", data, metadata=metadata)
    page = lab.open(nbformat.v4.new_code_cell("job.explore(...)", outputs=[output]), run=False)
    picture = page.locator(".jp-OutputArea-output img")
    expect(picture).to_have_js_property("naturalWidth", 1100)
    expect(picture).to_be_visible()
    page.close()
