import pytest

from warehouse import InvalidInput, Tariff, Warehouse, WrongState


def billed(**account):
    w = Warehouse("2025-03-03", bins=["B1"])
    w.stock.add(w.items.add("A", price=1000), 50)
    w.taxes.set_rate(20)
    w.customers.add("C", **account)
    w.invoices.issue(w.shipping.fulfil(w.desk.order("C", {"A": 5})))
    return w


def test_shipment_is_invoiced_once():
    w = billed()
    assert w.invoices.info("IN-1")["total"] == 6000
    assert w.invoices.info("IN-1")["due"] == "2025-04-02"
    with pytest.raises(WrongState):
        w.invoices.issue("SH-1")


def test_run_gathers_shipments():
    w = billed()
    w.shipping.fulfil(w.desk.order("C", {"A": 1}))
    w.shipping.fulfil(w.desk.order("C", {"A": 2}))
    assert w.invoices.run() == ["IN-2"]
    assert w.invoices.info("IN-2")["lines"] == [("A", 1, 1000), ("A", 2, 2000)]


def test_freight_is_marked_up():
    w = billed()
    w.packing.add_box("X", (9, 9, 9))
    w.carriers.add_rate(w.carriers.add_service("P"), {99: 500})
    w.invoices.set_freight(markup=10)
    w.shipping.fulfil(w.desk.order("C", {"A": 1}), service="P")
    assert w.invoices.info(w.invoices.issue("SH-2"))["total"] == 1860


def test_exempt_customer_pays_no_tax():
    w = billed(exempt=True)
    assert w.taxes.report() == [("0%", 5000, 0)]


def test_return_is_credited_with_tax():
    w = billed()
    w.returns.receive(w.returns.authorise("SO-1", "A", 2))
    assert w.credits.info(w.credits.for_return("RM-1"))["total"] == 2400
    assert w.taxes.report() == [("20%", 3000, 600)]
    with pytest.raises(WrongState):
        w.credits.for_return("RM-1")


def test_allowance_on_paid_invoice_goes_on_account():
    w = billed()
    w.payments.receive("C", 6000)
    w.credits.allow("IN-1", 100)
    assert w.receivables.balance("C") == -120
    with pytest.raises(InvalidInput):
        w.credits.allow("IN-1", 4901)


def test_payment_names_an_unpaid_invoice_of_its_own():
    w = billed()
    with pytest.raises(InvalidInput):
        w.payments.receive(w.customers.add("D"), 1, "IN-1")
    w.payments.receive("C", 6000)
    with pytest.raises(WrongState):
        w.payments.receive("C", 1, "IN-1")


def test_awaited_return_is_not_credited():
    w = billed()
    with pytest.raises(WrongState):
        w.credits.for_return(w.returns.authorise("SO-1", "A", 1))


def test_rebate_ignores_credited_sales():
    w = billed()
    w.credits.allow("IN-1", 1000)
    assert w.credits.rebate("C", Tariff(20, block=1000)) == 80


def test_early_payment_earns_discount():
    w = billed(terms="2/10 net 30")
    w.advance(10)
    assert w.payments.info(w.payments.receive("C", 5880))["discount"] == 120
    assert w.invoices.info("IN-1")["status"] == "paid"


def test_short_payment_earns_nothing():
    w = billed(terms="2/10 net 30")
    w.payments.receive("C", 5879, "IN-1")
    assert w.invoices.info("IN-1")["balance"] == 121


def test_overpayment_settles_next_invoice():
    w = billed()
    w.payments.receive("C", 6500)
    w.invoices.issue(w.shipping.fulfil(w.desk.order("C", {"A": 1})))
    assert w.payments.use_credit("C") == {"IN-2": 500}
    with pytest.raises(WrongState):
        w.payments.bounce("PY-1")


def test_bounced_payment_is_owed_again():
    w = billed(terms="2/10 net 30")
    w.payments.bounce(w.payments.receive("C", 7000))
    assert [row[3] for row in w.receivables.statement("C")] == [6000, -1000, -1120, 6000]
    assert w.receivables.balance("C") == 6000


def test_instalments_age_separately():
    w = billed(terms="cash x3")
    w.payments.receive("C", 500)
    w.advance(32)
    assert w.receivables.ageing() == {"current": 2000, "1-30": 2000, "31-60": 1500, "61+": 0}


def test_late_debt_earns_interest():
    w = billed(terms="cash")
    w.advance(73)
    assert w.receivables.interest("C", 10) == 120
    assert w.receivables.interest("C", 10, grace=73) == 0
    assert w.invoices.info("IN-1")["status"] == "overdue"


def test_third_reminder_stops_the_account():
    w = billed()
    w.advance(75)
    assert [w.receivables.remind()[0][1] for _ in range(3)] == [1, 2, 3]
    assert w.receivables.remind() == []
    assert w.customers.info("C")["stopped"] is True


def test_ledger_shows_credit_as_negative():
    w = billed()
    w.credits.allow("IN-1", 50)
    assert w.exports.ledger().split()[1:] == [
        "2025-03-03,IN-1,C,50.00,10.00",
        "2025-03-03,CN-1,C,-0.50,-0.10",
    ]
