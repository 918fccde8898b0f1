from spreadsheet import CycleError, FormulaError, Sheet, expand, format_name, parse_name


def attempt(call, *args):
    try:
        return call(*args)
    except CycleError:
        return "CycleError"
    except FormulaError:
        return "FormulaError"
    except ValueError:
        return "ValueError"


def sheet_of(**cells):
    sheet = Sheet()
    for name, content in cells.items():
        sheet.set(name, content)
    return sheet


def results(*formulas, **cells):
    """Evaluate formulas, giving numbers as floats since the spec leaves their type open."""
    sheet = sheet_of(**cells)
    values = []
    for formula in formulas:
        sheet.set("K7", "=" + formula)
        value = sheet.get("K7")
        values.append(value if isinstance(value, str) else float(value))
    return values


def probe_names():
    return [attempt(parse_name, name) for name in ("c7", "AZ3", "bA120", "C07", "C", "C7x")]


def probe_coordinates():
    return [attempt(format_name, *at) for at in ((52, 4), (703, 1), (1, 9), (0, 3), (3, 0))]


def probe_rectangles():
    return expand("y10", "AA9"), expand("C2", "C2")


def probe_arithmetic():
    return results("10-4-3", "2+12/4*2", "-(1.25+2)", "5--2", "-1+4")


def probe_comparisons():
    return results("4<4", "4<=4", "5>4", "3>=4", "2*2=4", "4<>4", "3>2>1")


def probe_malformed():
    sheet = sheet_of(D4="keep")
    texts = ("=", "=2*(3", "=4)", "=MAX 2)", "=MAX(2,3", "=E1:", "=E1:5", "=E0:E2", "=$")
    return [attempt(sheet.set, "D4", text) for text in texts], sheet.content("d4")


def probe_aggregates():
    formulas = [f"{name}(C1:d2, 3, 1)" for name in ("SUM", "min", "MAX", "AVERAGE", "COUNT")]
    return results(*formulas, C1=-1.5, D1="label", D2=0)


def probe_empty_cells():
    return results("E5-2", "MIN(E5:F5)", "AVERAGE(E5:E5)", "COUNT(E5)", "COUNT(E5:E5)")


def probe_conditionals():
    return results("IF(-1, 8, X(1))", "if(1>2, X(1), 9)", "IF(1, 2, 3, 4)", "IF(1/0, 1, 1)")


def probe_errors():
    return results("MEAN(4)", "C1", "SUM(C1)", "1+D1:D2", "4/D1", C1="label")


def probe_spreading():
    return results("C2*C1", "MAX(C1:C2)", "C3", C1="=Q(1)", C2="=2/0", C3="=C1-1")


def probe_recalculation():
    sheet = sheet_of(B10="=C3+E2", E2="=C3*3", A3="=B10-E2", F1="=C3>99")
    return (
        sheet.set("c3", 4),
        [float(sheet.get(name)) for name in ("b10", "A3")],
        sheet.set("C3", 4),
    )


def probe_dependents():
    sheet = sheet_of(D2="=SUM(A1:B1)", A3="=D2+B1", C2="=A3")
    before = sheet.dependents("b1")
    return before, sheet.set("D2", None), sheet.get("D2"), sheet.dependents("A1")


def probe_cycles():
    sheet = sheet_of(E1="old", E2="=E1", E3="=E2")
    answers = [attempt(sheet.set, "E1", text) for text in ("=e3", "=SUM(D1:F1)", "=F1")]
    return answers, attempt(sheet.set, "E2", "=E3"), sheet.content("E2")


def probe_copying():
    sheet = sheet_of(C3="=max(b1:B2) * 2", E1="B2 units")
    answers = [attempt(sheet.copy, "c3", target) for target in ("F4", "A3", "C2")]
    return answers, sheet.content("F4"), sheet.copy("E1", "G2"), sheet.get("G2")
