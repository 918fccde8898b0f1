import pytest

from warehouse import InvalidInput, SamplingPlan, Warehouse, WrongState


def held():
    w = Warehouse("2025-03-03", bins=["B1"], items=["A"])
    w.stock.add("A", 16, w.layout.add_bin("Q", kind="quarantine"), cost=10)
    return w


def test_clean_batch_is_released():
    w = held()
    assert w.quality.info(w.quality.start("A", "Q"))["sample"] == 5
    assert w.quality.record("QC-1") is True
    assert w.quality.release("QC-1") == [("B1", 16)]
    assert w.stock.available("A") == 16


def test_tolerated_fault_is_removed():
    w = held()
    w.quality.set_plan("A", SamplingPlan(tolerance=20))
    w.quality.record(w.quality.start("A", "Q"), {"dent": 1})
    assert w.quality.release("QC-1") == [("B1", 15)]
    assert w.costing.expenses() == {"scrap": 10}


def test_failed_batch_is_scrapped():
    w = held()
    assert w.quality.record(w.quality.start("A", "Q"), {"dent": 1, "rust": 3}) is False
    assert w.quality.scrap("QC-1") == 160
    assert w.quality.faults() == {"percent": 80, "causes": [("RUST", 3, 75), ("DENT", 1, 100)]}


def test_batch_is_inspected_once_at_a_time():
    w = held()
    w.quality.start("A", "Q")
    with pytest.raises(WrongState):
        w.quality.start("A", "Q")
    with pytest.raises(InvalidInput):
        w.quality.start("A", "B1")
