"""The trend under simulated noise, and geometry that the scenarios' rectangles cannot show."""

import numpy as np
import pytest

from woundgauge import WoundgaugeError
from woundgauge.phantom import draw_phantom
from woundgauge.v1 import healing_pb2 as pb
from woundgauge_verification.protocols.visits import day, made_up_reply, request_from


def noisy(rng, areas, every):
    """Each area is off by a normal error, whose 95% range is the default for hand measurements."""
    measured = np.multiply(areas, np.exp(rng.normal(0, 0.1 / 1.96, len(areas))))
    return ";".join(f"day={every * n} area_cm2={area}" for n, area in enumerate(measured))


@pytest.mark.parametrize(("visits", "every"), [(2, 28), (15, 2)])
def test_noise_alone_seldom_makes_a_trend_however_often_the_visits(assess, visits, every):
    rng = np.random.default_rng(0)
    verdicts = [assess(noisy(rng, [8] * visits, every)).trend.verdict for _ in range(300)]
    assert verdicts.count(pb.VERDICT_STALLED) / len(verdicts) >= 0.93


def test_the_interval_holds_the_closing_date_of_a_steady_edge(assess):
    rng, areas = np.random.default_rng(0), (4 - 0.05 * np.arange(0, 35, 7)) ** 2
    dates = [assess(noisy(rng, areas, 7)).trend.size.projected_closing for _ in range(300)]
    assert np.mean([each.earliest <= day(80) <= each.latest for each in dates]) >= 0.93
    assert all(day(55) < each.earliest <= each.date <= each.latest < day(160) for each in dates)


def test_a_wound_that_opens_again_starts_a_new_curve(assess):
    reply = assess("area_cm2=9; day=7 closed=true; day=14 area_cm2=4; day=28 area_cm2=2")
    assert [point.size_cm2 for point in reply.trend.size.points] == [4, 2]
    assert "REOPENED" in [flag.reason for flag in reply.flags]


def test_closure_completes_the_curve(assess):
    size = assess("aetiology=venous area_cm2=9 perimeter_cm=12; day=28 closed=true").trend.size
    assert (size.area_reduction.percent, size.four_week.flagged) == (100, False)
    assert size.edge_advance_mm_per_week == pytest.approx(10 * 9 / 6 / 4)


def test_a_visit_keeps_its_own_day_and_is_ordered_by_its_instant(assess):
    reply = assess("time=2025-01-01T23:30-08:00 area_cm2=2; time=2025-01-02T01:00Z area_cm2=3")
    assert [visit.index for visit in reply.visits] == [1, 0]
    assert reply.visits[1].time == "2025-01-01T23:30:00-08:00"


def test_head_to_toe_is_measured_in_the_plane_of_the_wound(local_client):
    sizes = []
    for tilt in (0, 30):  # about the horizontal, so that "up" stays up but is foreshortened
        phantom = draw_phantom(tilt, 0, size=(1200, 900))
        visit = {
            "time": day(0),
            "photo": phantom.jpeg,
            "scale": {"marker_side_mm": 20},
            "outline": {"polygons": [{"points": [{"x": x, "y": y} for x, y in phantom.outline]}]},
            "clinical": {"head_direction_degrees": 90},
        }
        size = local_client.assess_healing(visits=[visit]).visits[0].size
        sizes.append((size.head_to_toe_cm, size.side_to_side_cm))
    assert sizes[1] == pytest.approx(sizes[0], rel=0.02)


@pytest.mark.parametrize(
    "damage",
    [
        lambda reply: reply["wounds"][0]["bed"].pop("outline"),
        lambda reply: reply["scale"].update(pixel_to_mm=[float("nan")] * 9),
        lambda reply: reply["scale"].update(pixel_to_mm=[0] * 8 + [1]),
        lambda reply: reply["wounds"][0]["bed"].update(area_cm2=float("inf")),
        lambda reply: reply["wounds"][0]["bed"].pop("evidence"),
        lambda reply: reply.pop("wounds"),
    ],
)
def test_a_damaged_earlier_reply_is_refused(local_client, damage):
    request, reply = request_from("head_direction_degrees=0"), made_up_reply()
    damage(reply)
    request["visits"][0]["earlier_reply"] = reply
    with pytest.raises(WoundgaugeError, match=r"^visits\.0\.earlier_reply"):
        local_client.assess_healing(**request)
