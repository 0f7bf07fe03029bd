import bz2
import gzip
import math
from io import BytesIO
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageColor
from views_support import FILES, hottest, texts, untidiness, word_count

from mrteach import Job, MrteachError, datasets
from mrteach.views import palette, stages
from mrteach.views.scene import Box, Part, Text
from mrteach.views.walkthrough import Walkthrough


def test_the_tables_of_the_six_stages():
    walk = hottest().trace("Temp.dat")
    rows = {stage: walk.table(stage).values.tolist() for stage in walk.flow.stages}
    assert rows["split"] == [[0, "Temp.dat", 0, 28, 4], [1, "Temp.dat", 28, 28, 3]]
    assert list(walk.table("records")["offset"]) == [0, 8, 16, 24, 32, 40, 48]
    assert list(walk.table("records")["line"]) == FILES["Temp.dat"].splitlines()
    assert rows["map"][3:5] == [[0, "1991", "31"], [1, "1991", "25"]]
    assert [1, "1991", "31", 0] in rows["shuffle"]
    assert [(key, sorted(values), n) for _, key, values, n in rows["group"]] == [
        ("1990", ["23", "43", "54"], 3),
        ("1991", ["25", "31", "37", "51"], 4),
    ]
    assert rows["reduce"] == [[0, "1990", "54"], [1, "1991", "51"]]
    assert rows["output"][0] == ["part-00000", r"1990\t54\n"]


def test_a_key_has_one_colour_in_every_stage_whatever_the_splits():
    fills = {}
    for size in (44, 12):
        flow = word_count(combiner="sum.py", split_size=size).trace("words.txt").flow
        for stage in ("all", *flow.stages[2:]):
            for part in stages.figure(flow, stage).parts():
                if part.tags.get("item", "split").split(".")[0] not in ("split", "records"):
                    _, head, key, *_ = part.shapes
                    fills.setdefault(key.text, set()).add(head.fill)
    assert set(fills) == set(FILES["words.txt"].split())
    assert all(len(used) == 1 for used in fills.values())
    assert len(set.union(*fills.values())) == len(fills)


def test_type_stands_out_from_what_is_behind_it():
    def light(colour):
        channels = [it / 255 for it in ImageColor.getrgb(colour)]
        linear = [it / 12.92 if it <= 0.04045 else ((it + 0.055) / 1.055) ** 2.4 for it in channels]
        return 0.05 + 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    pairs = [palette.key_colours(number) for number in range(16)]
    pairs += [(it, ink) for it in ("paper", "panel") for ink in ("ink", "muted", "accent", "alarm")]
    pairs += [(it, ink) for it in ("split0", "split1") for ink in ("ink", "alarm")]
    for colours in (palette.theme(), palette.theme(dark=True)):
        for pair in pairs:
            darker, lighter = sorted(light(colours[role]) for role in pair)
            assert lighter / darker >= 4.5, pair  # The web's accessibility guideline.


@pytest.mark.filterwarnings("error")
def test_odd_bytes_are_visible_and_markup_stays_as_typed():
    walk = word_count(maps=1).trace("odd.txt")
    figure = walk.figure("map")
    figure.png()
    assert {"<b>x</b>", "$x$", "café", r"\xff\xfe", r"\x00", r"\t"} <= set(texts(figure))
    assert not any(text.get_parse_math() for text in figure.texts)
    assert {"BOM", r"\r", r"\n", r"\t", "ff"} <= set(texts(walk.figure("split")))
    table = walk.table("records")
    assert table["line"][1] == r"中文\t😀 </script> &amp;"
    assert "<b>" not in table._repr_html_()
    assert "$x$" not in table.head()._repr_html_()


def written(name, data):
    Path(name).write_bytes(data)
    return name


WORDS = FILES["words.txt"].encode()
MANY = b"".join(b"w%d w%d w%d w%d\n" % (n, n % 7, n % 3, n % 2) for n in range(30))
XML = "StreamXmlRecordReader,begin=<a>,end=</a>"
CASES = {
    "toy": lambda: word_count(combiner="sum.py").trace("words.txt"),
    "odd": lambda: word_count().trace("odd.txt"),
    "tiny splits": lambda: hottest(split_size=3, reducers=10).trace("Temp.dat"),
    "too many to show": lambda: word_count().trace(written("in.txt", MANY)),
    "empty": lambda: word_count().trace(written("in.txt", b"")),
    "no files": lambda: word_count().trace(Path("none").mkdir() or "none"),
    "map only": lambda: Job("words.py", reducers=0).trace("words.txt"),
    "no scripts": lambda: Job().trace("words.txt"),
    "aggregate": lambda: Job("cat", "aggregate").trace(written("a", b"LongValueSum:a\t1\n" * 3)),
    "raw bytes": lambda: Job("cat", "cat", io="rawbytes").trace("words.txt"),
    "files": lambda: word_count().trace([written(f"{n}{'x' * 90}", WORDS) for n in range(5)]),
    "gzip": lambda: word_count().trace(written("in.gz", gzip.compress(WORDS))),
    "bzip2": lambda: word_count().trace(written("in.bz2", bz2.compress(WORDS))),
    "xml": lambda: Job("words.py", input_reader=XML).trace(written("x", b"<a>1\n</a> <a>2</a>")),
    "one long line": lambda: Job("cat").trace(written("in.txt", b"abc " * 50_000)),
    "the Bible": lambda: word_count(combiner="sum.py", reducers=5).trace(datasets.bible()),
}


@pytest.mark.parametrize("case", CASES)
def test_nothing_overlaps_or_outgrows_a_screen(case):
    walk = CASES[case]()
    flow = walk.flow
    scenes = {stage: stages.figure(flow, stage) for stage in ("all", *flow.stages)}
    scenes |= {f"live {it}": stages.step(flow, it, True).scene for it in flow.stages[1:]}
    for name, scene in scenes.items():
        assert untidiness(scene) == [], name
        assert scene.bounds().width <= 1600, name
        assert scene.bounds().height <= 1000, name
    for stage in flow.stages:
        walk.table(stage)._repr_html_()


def test_the_judge_of_tidiness_can_object():
    scene = stages.Scene()
    scene.add(Part({}, [Box(0, 0, 20, 20, stroke="ink"), Text(0, 9, 50, "a", 19, "ink", "mono")]))
    scene.text(10, 12, "b")
    assert untidiness(scene) == ["'a' lies on 'b'", "'a' sticks out"]


def test_a_sample_says_that_it_is_one_and_counts_the_rest():
    walk = word_count().trace(datasets.bible())
    figure = walk.figure()
    assert "A sample" in repr(figure)
    assert "A sample" in repr(walk.table("map"))
    shown = [part for part in figure.scene.parts() if part.tags.get("item", "")[:8] == "records."]
    rest = [it for it in texts(walk.figure("records")) if it.endswith(" more")]
    assert len(shown) + sum(int(it.split()[1].replace(",", "")) for it in rest) == 31_102
    assert len(figure.png()) < 70_000


def test_a_figure_is_an_ordinary_small_one_that_pyplot_does_not_know():
    import matplotlib.pyplot as plt

    figure = hottest().trace("Temp.dat").figure("shuffle")
    assert isinstance(figure, Figure)
    assert plt.get_fignums() == []
    assert repr(figure) == (
        "<Picture: Shuffle. 7 pairs (94 bytes) move to 2 reducers. Equal keys meet.>"
    )
    assert len(figure.png()) < 25_000
    for picture, paper in [(figure, "#ffffff"), (figure.dark(), "#15181d")]:
        image = Image.open(BytesIO(picture.png())).convert("RGB")
        assert math.dist(image.getpixel((0, 0)), ImageColor.getrgb(paper)) < 4
        hue = ImageColor.getrgb(palette.HUES[1])
        assert min(math.dist(hue, colour) for _, colour in image.getcolors()) < 15
    figure.savefig("screen.pdf")
    assert Path("screen.pdf").read_bytes().startswith(b"%PDF")


def test_figures_outlive_the_files_that_they_show():
    walk = hottest().trace("Temp.dat")
    for name in ("Temp.dat", "fields.py"):
        Path(name).unlink()
    assert "read by map 1" in texts(walk.figure("split"))
    assert "54" in texts(walk.figure())


def test_the_sliders_run_the_job_again():
    sliders = hottest().trace("Temp.dat").sliders("shuffle")
    assert (sliders.split_size.value, sliders.reducers.value) == (28, 2)
    sliders.split_size.value, sliders.reducers.value = 19, 3
    assert ">map 2<" in sliders.view.value
    assert ">reducer 2<" in sliders.view.value
    data, _ = sliders._repr_mimebundle_()
    assert set(data) == {"application/vnd.jupyter.widget-view+json", "image/png", "text/plain"}


def test_a_stage_that_is_not_there_is_explained():
    walk = Job("words.py", reducers=0).trace("words.txt")
    with pytest.raises(MrteachError, match="no shuffle stage, because it has no reducers"):
        walk.figure("shuffle")
    with pytest.raises(MrteachError, match="Choose from: split, records, map, output"):
        walk.table("mapp")
    with pytest.raises(MrteachError, match="no trace"):
        Walkthrough(hottest().run("Temp.dat"))
