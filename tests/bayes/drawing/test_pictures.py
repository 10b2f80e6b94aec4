import re
from itertools import combinations, compress, pairwise, product
from xml.etree import ElementTree

import numpy as np
import pytest

import bayes
from bayes import Network, Node
from bayes.cli import main
from bayes.drawing.layout import lay_out

SVG = "{http://www.w3.org/2000/svg}"
ODD = ["<b>&amp;", 'say "hi" \\N', "=1+1", "雨"]


def boxes(net):
    """Each label's box as (left, top, right, bottom), and the picture's own."""
    root = ElementTree.fromstring(net._repr_svg_())
    found = {}
    for group in root.iterfind(f".//{SVG}g[{SVG}title]"):
        x, y, w, h = (float(group.find(f"{SVG}rect").get(a)) for a in ("x", "y", "width", "height"))
        found[group.find(f"{SVG}text").text] = (x, y, x + w, y + h)
    x, y, w, h = map(float, root.get("viewBox").split())
    return found, (x, y, x + w, y + h)


def assert_tidy(net):
    found, (left, top, right, bottom) = boxes(net)
    assert list(found) == list(net.variables)
    assert all(
        left < b[0] and top < b[1] and b[2] < right and b[3] < bottom for b in found.values()
    )
    for a, b in combinations(found.values(), 2):
        assert a[1] != b[1] or a[2] < b[0] or b[2] < a[0]
    assert all(found[p][3] < found[name][1] for name, own in net.parents.items() for p in own)


def test_boxes_are_apart_and_arrows_point_down():
    asia = bayes.examples.asia()
    assert_tidy(asia)
    assert_tidy(asia.reordered(asia.order[::-1]))


@pytest.mark.parametrize("name", ["alarm", "hepar2"])
def test_real_networks_are_tidy(public_data, name):
    assert_tidy(bayes.load(public_data / "networks" / f"{name}.bif.gz"))


def test_arrows_that_need_not_cross_do_not():
    effects = [Node(f"e{i}", {True: 0.5, False: 0.5}, parents=[f"c{i}"]) for i in (2, 0, 3, 1)]
    net = Network([*(Node(f"c{i}", 0.5) for i in range(4)), *effects])
    routes = lay_out(net, dict.fromkeys(net.variables, 40)).routes
    assert [route[0].x for route in routes] == pytest.approx([route[1].x for route in routes])


def test_names_stay_text():
    net = Network([Node(name, {"<i>": 1.0}) for name in ODD], name="</title>\x01")
    assert list(boxes(net)[0]) == ODD
    assert r'[label="<b>&amp;amp;"]' in net.to_dot()
    assert r'[label="say \"hi\" \\N"]' in net.to_dot()


def test_dot_lists_every_variable_and_arrow():
    assert bayes.examples.dentist().to_dot().split("\n")[2:] == [
        '  n0 [label="Cavity"];',
        '  n1 [label="Toothache"];',
        '  n2 [label="Catch"];',
        "  n0 -> n1;",
        "  n0 -> n2;",
        "}",
        "",
    ]


def placed(**positions):
    net = bayes.examples.dentist()
    for name, position in positions.items():
        net = net.annotate(name, position=position)
    return net


def middles(net):
    return {name: ((b[0] + b[2]) / 2, (b[1] + b[3]) / 2) for name, b in boxes(net)[0].items()}


def test_nodes_are_drawn_at_their_positions_with_their_labels():
    net = placed(Cavity=(300, 200), Toothache=(0, -50), Catch=(300, 20))
    net = net.annotate("Catch", label="<Probe>", description="It catches & holds")
    expected = {"Cavity": (300, 200), "Toothache": (0, -50), "<Probe>": (300, 20)}
    assert middles(net) == {name: pytest.approx(at, abs=0.1) for name, at in expected.items()}
    assert "Catch: True, False\nIt catches &amp; holds" in net.to_svg()
    assert 'd="M300.0 35.0L' in net.to_svg()  # an arrow's tip, on the lower edge of Catch
    assert 'n2 [label="<Probe>", pos="300,-20!"];' in net.to_dot()


def test_crowded_positions_are_spread_and_keep_their_shape():
    net = placed(Cavity=(0, 0), Toothache=(30, 0), Catch=(15, 60))
    found, (x, y) = boxes(net)[0], middles(net)["Catch"]
    assert found["Cavity"][2] < found["Toothache"][0]
    assert y / x == pytest.approx(4, abs=0.01)


def test_useless_positions_give_way_to_layers():
    assert_tidy(placed(Cavity=(0, 0), Toothache=(0, 0), Catch=(0, 0)))
    assert_tidy(placed(Catch=(0, 0)))


def card_texts(picture):
    cards = ElementTree.fromstring(picture).iterfind(f".//{SVG}g[{SVG}title]")
    texts = ([own.text for own in card.iter(f"{SVG}text")] for card in cards)
    return {name: " ".join(rest) for name, *rest in texts}


def test_a_picture_with_posteriors_and_tables():
    net = bayes.examples.burglary()
    cards = card_texts(net.to_svg({"JohnCalls": True, "MaryCalls": True}, tables=True))
    assert cards["Burglary"] == "True 28.4% False 71.6% P(True) P(False) 0.001 0.999"
    assert cards["MaryCalls"].startswith("True 100% False 0% Alarm P(True) P(False) True 0.7 0.3")
    assert card_texts(net.to_svg({}))["Earthquake"] == "True 0.2% False 99.8%"
    soft = card_texts(bayes.examples.dentist().to_svg({"Cavity": {True: 0.8, False: 0.2}}))
    assert soft["Cavity"] == "True 50.0% False 50.0% soft evidence"


def test_the_command_draws_the_same_picture(tmp_path, capsys):
    assert main(["draw", "asia", "-g", "xray=yes", "--tables"]) == 0
    assert capsys.readouterr().out == bayes.examples.asia().to_svg({"xray": "yes"}, tables=True)
    assert main(["draw", "asia", "--bars", "-o", str(tmp_path / "asia.dot")]) == 1
    assert "must end in .svg" in capsys.readouterr().err


def drawn_lines(picture):
    """Each arrow as points along its path, read from the SVG itself."""
    along = np.linspace(0, 1, 12)[1:]
    for path in ElementTree.fromstring(picture).iterfind(f".//{SVG}path[@fill='none']"):
        points = []
        for command, text in re.findall("([A-Z])([^A-Z]*)", path.get("d")):
            numbers = [float(number) for number in text.split()]
            if command == "V":
                numbers.insert(0, points[-1].real)
            curve = points[-1:] + list(np.reshape(numbers, (-1, 2)) @ [1, 1j])
            while len(curve) > 1:  # de Casteljau's algorithm
                curve = [a + (b - a) * along for a, b in pairwise(curve)]
            points += list(np.ravel(curve))
        yield np.array(points)


def lines_cross(one, other):
    def parts(a, b, c, d):
        return ((b - a).conj() * (c - a)).imag * ((b - a).conj() * (d - a)).imag < -1e-6

    a, b, c, d = one[:-1, None], one[1:, None], other[:-1], other[1:]
    return (parts(a, b, c, d) & parts(c, d, a, b)).any()


@pytest.mark.parametrize("evidence", [None, {}])
def test_no_arrows_cross_in_any_network_of_four_nodes(evidence):
    names = ["Cloudy", "A", "Sprinkler is on", "Rain"]
    pairs = list(combinations(names, 2))
    for chosen in product([False, True], repeat=len(pairs)):
        arrows = list(compress(pairs, chosen))
        parents = {name: [a for a, b in arrows if b == name] for name in sorted(names)}
        net = Network(Node.deterministic(n, lambda *_: True, parents[n]) for n in parents)
        lines = list(drawn_lines(net.to_svg(evidence)))
        assert len(lines) == len(arrows)
        assert not any(lines_cross(*two) for two in combinations(lines, 2)), arrows


def test_asking_for_a_png_says_how_to_get_one(tmp_path, capsys):
    assert main(["draw", "asia", "-o", str(tmp_path / "asia.png")]) == 1
    assert "rsvg-convert" in capsys.readouterr().err
    assert not any(tmp_path.iterdir())
