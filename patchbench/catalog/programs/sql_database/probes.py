from datetime import date, datetime

import sql_database as sq
from sql_database import ConstraintError, Database, ParseError, SqlError

_COMPANY = """
CREATE TABLE dept (id INT PRIMARY KEY, title TEXT UNIQUE DEFAULT 'none');
CREATE TABLE emp (id INT PRIMARY KEY, name TEXT NOT NULL, dept INT, pay INT, boss INT, hired DATE);
INSERT INTO dept VALUES (1, 'ops'), (2, 'lab'), (3, 'law');
INSERT INTO emp VALUES
    (1, 'ida', 1, 90, NULL, '2020-01-15'), (2, 'bo', 2, 40, 1, '2021-06-01'),
    (3, 'cy', 1, 55, 1, '2020-02-15'), (4, 'al', NULL, 40, 2, '2020-02-16'),
    (5, 'ev', 2, NULL, 2, NULL), (6, 'di', 1, 30, 3, '2021-05-20');
"""


def _plain(value):
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    if isinstance(value, date):
        return ("date", value.isoformat())
    if isinstance(value, (bool, float)):
        return (type(value).__name__, value)
    return value


def _try(call, *args, **kwargs):
    try:
        return _plain(call(*args, **kwargs))
    except ConstraintError as error:
        return (type(error).__name__, error.table, error.columns)
    except (SqlError, ValueError) as error:
        return type(error).__name__


def _outcome(db, sql):
    result = db.execute(sql)
    return result.columns, result.rows, result.rowcount


def _values(*expressions):
    db = Database()
    return [_try(db.scalar, "SELECT " + expression) for expression in expressions]


def _company():
    return Database.restore(_COMPANY)


def _run(*statements):
    db = _company()
    return [_try(_outcome, db, sql) for sql in statements]


def _plans(*statements):
    db = _company()
    return [db.query(sql) if sql.startswith("CREATE") else db.explain(sql) for sql in statements]


def probe_arithmetic_precedence():
    return _values(
        "20 - 4 * 3 - 1",
        "36 / 6 / 2",
        "2 * 7 % 4",
        "'n' || 4 - 1",
        "-(3 - 8)",
        "- - 2.5",
        "3. + 1E-1",
        "4 * NULL",
        "NULL || 1",
    )


def probe_division_signs():
    return _values(
        "9 / 4",
        "-9 / 4",
        "9 / -4",
        "-9 / -4",
        "0 / -3",
        "9.0 / 4",
        "9 / 4.0",
        "-9 % 4",
        "9 % -4",
        "-9.5 % 4",
        "9 % 0",
        "1.5 / 0.0",
    )


def probe_number_limits():
    return _values(
        "-9223372036854775807 - 1",
        "-9223372036854775807 - 2",
        "4611686018427387904 * 2",
        "9223372036854775808",
        "1e999",
        "-1e999",
        "1e200 * 1e200",
        "abs(-9223372036854775808)",
    )


def probe_date_arithmetic():
    return _values(
        "DATE '2023-02-27' + 3",
        "40 + DATE '2023-12-01'",
        "DATE '2023-01-05' - 10",
        "DATE '2023-01-05' - DATE '2023-03-05'",
        "DATE '0001-01-01' - 1",
        "1 - DATE '2023-01-01'",
        "DATE '2023-01-01' + 1.0",
        "'on ' || DATE '2023-01-01' || FALSE",
    )


def probe_logic():
    return _values(
        "TRUE AND NULL",
        "FALSE AND NULL",
        "NULL AND NULL AND FALSE",
        "FALSE OR NULL",
        "TRUE OR NULL",
        "NOT FALSE AND FALSE",
        "FALSE AND FALSE OR TRUE",
        "NOT 0",
        "'a' OR TRUE",
        "TRUE OR 'a'",
    )


def probe_comparison():
    return _values(
        "3 < 3.5",
        "3 <= 3",
        "3 > 3",
        "3 >= 4",
        "3 != 3.0",
        "'Z' < 'b'",
        "TRUE > FALSE",
        "NULL <> 1",
        "'x' > 1",
        "FALSE = 0",
        "'2020-05-05' >= DATE '2020-05-05'",
        "DATE '2020-05-05' = 'soon'",
    )


def probe_is_tests():
    return _values(
        "'' IS NULL",
        "NULL IS NOT NULL",
        "FALSE IS FALSE",
        "NULL IS NOT TRUE",
        "NULL IS DISTINCT FROM NULL",
        "NULL IS DISTINCT FROM 0",
        "2 IS DISTINCT FROM 3",
        "2 IS NOT DISTINCT FROM NULL",
        "NULL = 1 IS NULL",
    )


def probe_in_and_between():
    return _values(
        "'b' IN ('a', 'b')",
        "'c' IN ('a', NULL)",
        "NULL IN (1)",
        "4 NOT IN (5, 6)",
        "5 BETWEEN 5 AND 5",
        "5 BETWEEN 6 AND 4",
        "9 BETWEEN NULL AND 8",
        "7 NOT BETWEEN 2 AND 7",
    )


def probe_like():
    return _values(
        "'' LIKE '%'",
        "'' LIKE '_'",
        "'a+b' LIKE 'a+_'",
        "'aab' LIKE 'a+b'",
        "'abc' LIKE 'b%'",
        "'ABC' ILIKE '%c'",
        "'ABC' NOT LIKE '%c'",
        "NULL LIKE 'a'",
        "'a' LIKE 2",
    )


def probe_like_escape():
    return _values(
        "'a_b' LIKE 'a$_b' ESCAPE '$'",
        "'axb' LIKE 'a$_b' ESCAPE '$'",
        "'a$' LIKE 'a$$' ESCAPE '$'",
        "'a' LIKE '$' ESCAPE '$'",
        "'a' LIKE 'a' ESCAPE ''",
        "'a' LIKE 'a' ESCAPE 1",
    )


def probe_case():
    return _values(
        "CASE 2 WHEN 1 THEN 'x' WHEN 2 THEN 'y' WHEN 2 THEN 'z' END",
        "CASE WHEN FALSE THEN 1 / 0 END",
        "CASE WHEN NULL THEN 1 ELSE 2 END",
        "CASE WHEN 1 THEN 1 END",
        "CASE 1 END",
    )


def probe_cast_numbers():
    return _values(
        "CAST(0.5 AS INTEGER)",
        "CAST(-3.49 AS INT)",
        "CAST('6.5' AS INT)",
        "CAST('-12' AS FLOAT)",
        "CAST(FALSE AS REAL)",
        "CAST(1e19 AS INT)",
        "CAST('' AS INT)",
        "CAST(DATE '2020-01-01' AS INT)",
        "CAST('9007199254740993' AS INT)",
    )


def probe_cast_others():
    return _values(
        "CAST(TRUE AS VARCHAR(2))",
        "CAST(DATE '2020-01-09' AS TEXT)",
        "CAST(0.1 AS BOOLEAN)",
        "CAST('1' AS BOOL)",
        "CAST('0' AS BOOL)",
        "CAST('True ' AS BOOL)",
        "CAST('2' AS BOOL)",
        "CAST('2021-13-01' AS DATE)",
        "CAST('2021-12-011' AS DATE)",
        "CAST(NULL AS TEXT)",
        "CAST(1 AS BLOB)",
    )


def probe_rounding():
    return _values(
        "round(1.005, 2)",
        "round(-2.5)",
        "round(-155, -1)",
        "round(149.9, -2)",
        "round(3, 2)",
        "round(3, -19)",
        "round(3, -18)",
        "floor(2.9)",
        "ceil(-2.9)",
        "sign(-7)",
        "sign(0.0)",
        "abs(-1.25)",
    )


def probe_powers():
    return _values(
        "power(9, 0.5)",
        "power(2, -2)",
        "power(0, -1)",
        "power(10, 400)",
        "sqrt(6.25)",
        "sqrt(0.0)",
        "sqrt(-1)",
    )


def probe_clamp_and_bucket():
    return _values(
        "clamp(-4, -2, 2)",
        "clamp(1.5, 0, 2)",
        "clamp(7, 3, 3)",
        "clamp(0, 1, 0)",
        "bucket(-5, -5, 15, 4)",
        "bucket(-6, -5, 15, 4)",
        "bucket(5, -5, 15, 4)",
        "bucket(14.5, -5, 15, 4)",
        "bucket(99, -5, 15, 4)",
        "bucket(1, 2, 2, 1)",
        "bucket(1, 0, 2, 1)",
        "bucket(1, 0, 2, 0)",
    )


def probe_null_functions():
    return _values(
        "coalesce(NULL, NULL, '', 'x')",
        "coalesce(FALSE, 1 / 0)",
        "nullif('a', 'a')",
        "nullif('a', 'b')",
        "nullif(NULL, 1)",
        "greatest('a', 'c', NULL)",
        "least(2.0, 2, 5)",
        "greatest(0, -1)",
        "least(1, 'a')",
        "typeof(1 = 1)",
        "typeof(DATE '2020-01-01')",
    )


def probe_bad_calls():
    return _values(
        "lower()",
        "round(1, 2, 3)",
        "concat()",
        "coalesce()",
        "mystery()",
        "length(5)",
        "sqrt('4')",
        "last_day(5)",
        "abs(1) FILTER (WHERE TRUE)",
        "abs(1 ORDER BY 1)",
        "sum(*)",
    )


def probe_joining_text():
    return _values(
        "concat(NULL)",
        "concat(1.5, '/', FALSE)",
        "concat_ws(', ', NULL, 'a', 0)",
        "concat_ws(NULL, 1, 2)",
        "concat_ws(0, 'a', 'b')",
        "trim('  x y ')",
        "trim('-+x-', '+-')",
        "ltrim('..x.', '.')",
        "rtrim('..x.', '.')",
        "ltrim('  x ')",
        "rtrim('  x ')",
    )


def probe_substrings():
    return _values(
        "substr('planet', 3, 2)",
        "substr('planet', 1)",
        "substr('planet', -3, 2)",
        "substr('planet', -7, 3)",
        "substr('planet', 9)",
        "substr('planet', 2, 0)",
        "substr('planet', 0, 1)",
        "substr('planet', 2, -1)",
        "instr('planet', 'p')",
        "instr('planet', 'z')",
        "replace('a.b.', '.', '')",
        "replace('abc', '', '-')",
    )


def probe_padding():
    return _values(
        "lpad('42', 7, 'xyz')",
        "rpad('42', 7, 'xyz')",
        "lpad('42', 3)",
        "rpad('42', 3)",
        "lpad('4213', 3, '0')",
        "rpad('4213', 0)",
        "rpad('1', -1)",
        "lpad('1', 1, '')",
    )


def probe_fields_and_capitals():
    return _values(
        "split_part('x::y', '::', 2)",
        "split_part('x::y', '::', 1)",
        "split_part('x::y', '::', -2)",
        "split_part('x::y', '::', -3)",
        "split_part('x', ',', 0)",
        "split_part('x', '', 2)",
        "initcap('o''NEIL 3RD_x')",
    )


def probe_number_format():
    return _values(
        "format_number(9876543)",
        "format_number(-1000, 3)",
        "format_number(999.995, 2)",
        "format_number(-0.4)",
        "format_number(-0.5, 1)",
        "format_number(0.5, 1)",
        "format_number(1, 18)",
        "format_number(1, 19)",
    )


def probe_month_lengths():
    return _run(
        "SELECT last_day(make_date(2023, column1, 5)) FROM (VALUES (1), (2), (4), (6), (8), "
        "(9), (11)) v",
        "SELECT make_date(column1, 2, -1) FROM (VALUES (2100), (2400), (2028), (2026)) v",
        "SELECT make_date(2023, 4, -31)",
        "SELECT make_date(2023, 4, 0)",
    )


def probe_date_parts():
    return _run(
        "SELECT p, date_part(p, '2021-01-03'), date_part(p, '2020-09-30') FROM (VALUES "
        "('year'), ('Quarter'), ('month'), ('week'), ('day'), ('weekday'), ('yearday')) v (p)",
        "SELECT date_part('era', '2021-01-03')",
    )


def probe_date_units():
    return _run(
        "SELECT date_trunc(u, '2021-12-05'), date_add(u, -5, '2021-07-31'), date_diff(u, "
        "'2019-08-31', '2021-02-28'), date_diff(u, '2021-03-15', '2019-03-16') FROM (VALUES "
        "('day'), ('WEEK'), ('month'), ('quarter'), ('year')) v (u)",
        "SELECT date_add('hour', 1, '2021-01-01')",
        "SELECT date_add('year', 9000, '2021-01-01')",
    )


def probe_date_format():
    return _values(
        "format_date('2009-11-01', 'DY, MON DD YY')",
        "format_date('0987-01-31', 'YYYY.MM yyyy')",
        "CURRENT_DATE",
    )


def probe_output_names():
    return _run(
        'SELECT ID, e.pay*2, dept AS "The Dept", name who, e.name FROM emp e LIMIT 1',
        "SELECT /* c */ 1 -- d",
        "VALUES (1, 'a'), (2, 'b')",
    )


def probe_filters():
    return _run(
        "SELECT id FROM emp WHERE pay > 40 AND (dept = 1 AND boss = 1)",
        "SELECT id FROM emp WHERE NOT pay > 40 OR dept IS NULL",
        "SELECT id FROM emp WHERE pay",
    )


def probe_ordering():
    return _run(
        "SELECT id FROM emp ORDER BY pay DESC",
        "SELECT id FROM emp ORDER BY dept DESC NULLS FIRST, pay",
        "SELECT name, -id id FROM emp ORDER BY id LIMIT 3",
        "SELECT id, pay FROM emp ORDER BY 2, 1 DESC",
    )


def probe_ordering_names():
    return _run(
        "SELECT id, id FROM emp ORDER BY id DESC LIMIT 1",
        "SELECT id k, pay k FROM emp ORDER BY k",
        "SELECT id FROM emp ORDER BY 2",
        "SELECT id FROM emp ORDER BY TRUE LIMIT 2",
        "VALUES (DATE '2020-01-01'), ('z'), (NULL), (0), (TRUE) ORDER BY 1 DESC",
    )


def probe_paging():
    return _run(
        "SELECT id FROM emp LIMIT 2 OFFSET 3",
        "SELECT id FROM emp OFFSET 4",
        "SELECT id FROM emp LIMIT 0 OFFSET 0",
        "SELECT id FROM emp LIMIT TRUE",
        "SELECT id FROM emp OFFSET -1",
        "SELECT id FROM emp LIMIT id",
    )


def probe_distinct():
    return _run(
        "SELECT DISTINCT dept FROM emp",
        "SELECT DISTINCT pay, boss FROM emp ORDER BY pay DESC LIMIT 4",
        "SELECT DISTINCT dept FROM emp ORDER BY id",
        "SELECT DISTINCT * FROM (VALUES (0.0), (FALSE), (0), (NULL), (NULL)) v",
    )


def probe_binding():
    return _run(
        "SELECT emp.id FROM emp x",
        "SELECT id FROM emp, dept",
        "SELECT d.* FROM emp",
        "SELECT *",
        "SELECT 1 FROM emp x, dept x",
        "VALUES (1, 2), (3)",
        "SELECT * FROM (SELECT 1, 2) v (a)",
        "SELECT * FROM (VALUES (1))",
    )


def probe_inner_joins():
    return _run(
        "SELECT name, title FROM dept JOIN emp ON emp.dept = dept.id",
        "SELECT e.id, b.id FROM emp e, emp b WHERE e.boss = b.id AND e.pay < b.pay",
        "SELECT count(*) FROM emp CROSS JOIN dept",
        "SELECT e.id, d.id FROM emp e INNER JOIN dept d ON e.dept > d.id",
    )


def probe_left_joins():
    return _run(
        "SELECT title, name FROM dept d LEFT JOIN emp e ON e.dept = d.id AND pay > 40",
        "SELECT title, name FROM dept d LEFT JOIN emp e ON e.dept = d.id AND d.id = 2",
        "SELECT title FROM dept d LEFT JOIN emp e ON e.dept = d.id WHERE name IS NULL",
    )


def probe_right_joins():
    return _run(
        "SELECT title, name FROM dept d RIGHT JOIN emp e ON e.dept = d.id AND title = 'ops'",
        "SELECT title, name FROM dept d RIGHT OUTER JOIN emp e ON e.dept = d.id AND pay = 40 "
        "WHERE e.id > 2",
        "SELECT name FROM dept d RIGHT JOIN emp e ON e.dept = d.id WHERE title IS NULL",
    )


def probe_full_joins():
    return _run(
        "SELECT title, name FROM dept d FULL JOIN emp e ON e.dept = d.id AND pay < 60 AND d.id < 2",
        "SELECT title, name FROM dept d FULL JOIN emp e ON e.dept = d.id WHERE d.id IS NULL OR "
        "pay IS NULL",
    )


def probe_using():
    return _run(
        "SELECT * FROM dept FULL JOIN (VALUES (3.0, 'x'), (8, 'y'), (NULL, 'z')) v (id, s) "
        "USING (id)",
        "SELECT id, dept.*, emp.id FROM dept RIGHT JOIN emp USING (id) WHERE id > 2",
        "SELECT 1 FROM dept JOIN emp USING (title)",
        "SELECT 1 FROM dept JOIN emp USING (id, id)",
    )


def probe_natural():
    return _run(
        "SELECT * FROM dept NATURAL LEFT JOIN (SELECT 'lab' title, 5 z, 2 id) v",
        "SELECT * FROM dept NATURAL JOIN (SELECT 5 z) v",
        "SELECT * FROM dept JOIN (SELECT id, pay FROM emp) e USING (id) NATURAL JOIN (SELECT 2 "
        "id) v",
    )


def probe_nested_joins():
    return _run(
        "SELECT title, e.id, b.id FROM dept d LEFT JOIN (emp e JOIN emp b ON e.boss = b.id) ON "
        "e.dept = d.id WHERE d.id > 1",
        "SELECT e.id FROM emp e, dept d WHERE e.dept = (SELECT d.id) AND title = 'lab'",
        "SELECT e.id FROM emp e JOIN dept d ON e.id = e.dept AND d.id = e.id + 1",
    )


def probe_groups():
    return _run(
        "SELECT dept, count(*), count(pay), sum(pay), avg(pay), min(name), max(hired) FROM emp "
        "GROUP BY dept",
        "SELECT dept, pay, count(*) FROM emp GROUP BY 2, emp.dept",
    )


def probe_empty_groups():
    return _run(
        "SELECT count(id), avg(pay), string_agg(name, ''), bool_or(TRUE) FROM emp WHERE id > 90",
        "SELECT dept FROM emp WHERE id > 90 GROUP BY dept",
        "SELECT 'x' FROM emp HAVING count(*) > 6",
        "SELECT 'x' FROM emp HAVING 1 = 1",
    )


def probe_group_expressions():
    return _run(
        "SELECT date_part('year', hired) y, count(*) FROM emp GROUP BY y ORDER BY count(*) DESC, y",
        "SELECT CAST(pay AS VARCHAR(1)) || '0s' FROM emp GROUP BY CAST(pay AS VARCHAR(1))",
        "SELECT max(id) dept FROM emp GROUP BY dept HAVING min(pay) < 90",
        "SELECT sum(id + 1), sum(id + 1.0), sum(id - 1) FROM emp",
    )


def probe_group_misuse():
    return _run(
        "SELECT * FROM emp GROUP BY id",
        "SELECT pay + 2 FROM emp GROUP BY pay + 1",
        "SELECT count(*) FROM emp GROUP BY 1",
        "SELECT max(min(id)) FROM emp",
        "SELECT string_agg(name) FROM emp",
        "SELECT avg(name) FROM emp",
        "SELECT bool_and(id) FROM emp",
    )


def probe_statistics():
    return _run(
        "SELECT median(id), median(pay), percentile(id, 0.25), percentile(pay, 1), "
        "percentile(pay, 0) FROM emp",
        "SELECT round(variance(pay), 6), round(stddev(pay), 6) FROM emp GROUP BY dept",
        "SELECT percentile(id, -0.1) FROM emp",
    )


def probe_aggregate_options():
    return _run(
        "SELECT count(DISTINCT pay), count(*) FILTER (WHERE pay < 60), bool_and(pay > 20), "
        "bool_or(pay > 90) FROM emp",
        "SELECT string_agg(name, '/' ORDER BY pay DESC, id DESC), string_agg(DISTINCT dept, "
        "name) FROM emp",
    )


def probe_ranks():
    return _run(
        "SELECT row_number() OVER (ORDER BY pay), rank() OVER (ORDER BY pay), dense_rank() OVER "
        "(ORDER BY pay DESC NULLS FIRST) FROM emp"
    )


def probe_distributions():
    return _run(
        "SELECT percent_rank() OVER (PARTITION BY dept ORDER BY pay), cume_dist() OVER (ORDER "
        "BY dept), rank() OVER () FROM emp"
    )


def probe_tiles():
    return _run(
        "SELECT ntile(1) OVER (), ntile(4) OVER (), ntile(5) OVER (ORDER BY id DESC), ntile(8) "
        "OVER () FROM emp",
        "SELECT ntile(0) OVER () FROM emp",
        "SELECT ntile(1.5) OVER () FROM emp",
    )


def probe_neighbours():
    return _run(
        "SELECT lag(pay) OVER (PARTITION BY dept), lead(pay) OVER (), lag(id, 3, name) OVER (), "
        "lead(id, 0) OVER (), lead(id, 2) OVER () FROM emp",
        "SELECT lead(id, -1) OVER () FROM emp",
    )


def probe_row_frames():
    return _run(
        "SELECT sum(id) OVER (ROWS 2 PRECEDING), count(*) OVER (ROWS BETWEEN 3 PRECEDING AND 2 "
        "PRECEDING), max(pay) OVER (ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) FROM emp"
    )


def probe_group_frames():
    return _run(
        "SELECT sum(id) OVER (ORDER BY pay), sum(id) OVER (ORDER BY pay GROUPS BETWEEN 1 "
        "FOLLOWING AND 2 FOLLOWING), sum(id) OVER (ORDER BY name, id RANGE UNBOUNDED PRECEDING) "
        "FROM emp"
    )


def probe_range_frames():
    return _run(
        "SELECT sum(id) OVER (ORDER BY pay RANGE BETWEEN 10 PRECEDING AND 15 FOLLOWING), "
        "sum(id) OVER (ORDER BY pay DESC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND 15 "
        "PRECEDING), count(*) OVER (ORDER BY hired RANGE 31 PRECEDING) FROM emp",
        "SELECT sum(id) OVER (ORDER BY name RANGE 1 PRECEDING) FROM emp",
    )


def probe_frame_values():
    return _run(
        "SELECT first_value(id) OVER (ORDER BY pay), last_value(id) OVER (ORDER BY pay), "
        "nth_value(id, 2) OVER (PARTITION BY dept), nth_value(id, 1) OVER (), first_value(id) "
        "OVER (ROWS BETWEEN 4 FOLLOWING AND 5 FOLLOWING) FROM emp",
        "SELECT nth_value(id, 0) OVER () FROM emp",
    )


def probe_windows_over_groups():
    return _run(
        "SELECT dept, sum(pay) * 100 / sum(sum(pay)) OVER (), lag(dept) OVER (ORDER BY "
        "count(*)) FROM emp GROUP BY dept",
        "SELECT id, count(DISTINCT pay) FILTER (WHERE id > 1) OVER (ORDER BY id) FROM emp ORDER "
        "BY rank() OVER (ORDER BY pay) LIMIT 4",
    )


def probe_window_misuse():
    return _run(
        "SELECT rank() FROM emp",
        "SELECT lag() OVER () FROM emp",
        "SELECT abs(id) OVER () FROM emp",
        "SELECT rank() FILTER (WHERE TRUE) OVER () FROM emp",
        "SELECT 1 FROM emp HAVING rank() OVER () = 1",
        "SELECT sum(id) OVER (ORDER BY id, pay RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING) FROM emp",
        "SELECT sum(id) OVER (ROWS BETWEEN 1 PRECEDING AND 2 PRECEDING) FROM emp",
    )


def probe_scalar_subqueries():
    return _run(
        "SELECT (SELECT name FROM emp b WHERE b.id = e.boss) FROM emp e",
        "SELECT (SELECT id FROM dept WHERE id < 3)",
        "SELECT (SELECT id, title FROM dept) WHERE FALSE",
        "SELECT (SELECT title FROM dept WHERE id = dept), count(*) FROM emp GROUP BY dept",
    )


def probe_quantified_subqueries():
    return _run(
        "SELECT id, id IN (SELECT dept FROM emp), EXISTS (SELECT 1 FROM emp WHERE dept = d.id) "
        "FROM dept d",
        "SELECT pay >= ALL (SELECT pay FROM emp WHERE dept = 1), pay < ANY (VALUES (40), (41)) "
        "FROM emp",
        "SELECT 1 = ANY (SELECT 1 WHERE FALSE), 1 <> ALL (SELECT 1 WHERE FALSE)",
    )


def probe_deep_correlation():
    return _run(
        "SELECT (SELECT sum(x) FROM (SELECT e.id * d.id x FROM emp e) s) FROM dept d",
        "SELECT (SELECT d.title FROM emp d LIMIT 1) FROM dept d",
        "SELECT (SELECT max(id) FROM (SELECT id FROM emp LIMIT d.id) s) FROM dept d",
    )


def probe_common_tables():
    return _run(
        "WITH dept (k) AS (SELECT id * 2 FROM dept), z AS (SELECT k + 1 j FROM dept) SELECT k, "
        "(SELECT min(j) FROM z WHERE j > k) FROM dept",
        "WITH a AS (SELECT * FROM b), b AS (SELECT 1) SELECT 1",
        "WITH a AS (SELECT 1), a AS (SELECT 1) SELECT 1",
        "SELECT (WITH c AS (SELECT title t) SELECT (SELECT upper(t) FROM c)) FROM dept",
    )


def probe_recursion():
    return _run(
        "WITH RECURSIVE line (id, path) AS (SELECT id, name FROM emp WHERE boss IS NULL UNION "
        "ALL SELECT e.id, path || '>' || name FROM line JOIN emp e ON boss = line.id) SELECT "
        "path FROM line",
        "WITH RECURSIVE c (n) AS (VALUES (1), (1) UNION SELECT n * 2 % 7 FROM (SELECT * FROM c) "
        "s) SELECT * FROM c",
    )


def probe_recursion_misuse():
    return _run(
        "WITH RECURSIVE c (n) AS (SELECT 1 EXCEPT SELECT n FROM c) SELECT 1",
        "WITH RECURSIVE c (n) AS (SELECT 1 UNION SELECT n FROM c ORDER BY 1) SELECT 1",
        "WITH RECURSIVE c (n) AS (SELECT 1 UNION SELECT n, n FROM c) SELECT 1",
        "WITH RECURSIVE c AS (SELECT id FROM dept) SELECT * FROM c",
    )


def probe_unions():
    return _run(
        "SELECT dept FROM emp UNION SELECT id FROM dept",
        "SELECT id k FROM dept UNION ALL SELECT boss FROM emp ORDER BY -k LIMIT 5 OFFSET 1",
        "SELECT 1 UNION SELECT 1, 2",
    )


def probe_intersections_and_differences():
    return _run(
        "SELECT dept FROM emp INTERSECT ALL VALUES (2), (1), (1), (NULL)",
        "SELECT dept FROM emp EXCEPT ALL VALUES (2), (1), (1)",
        "SELECT dept FROM emp EXCEPT SELECT 2 UNION ALL SELECT 1 INTERSECT SELECT dept FROM emp",
        "(SELECT id FROM emp ORDER BY id DESC LIMIT 2) EXCEPT SELECT 6",
    )


def probe_index_ranges():
    return _run(
        "CREATE INDEX i ON emp (pay)",
        "SELECT id FROM emp WHERE pay <= 40",
        "SELECT id FROM emp WHERE pay < 40",
        "SELECT id FROM emp WHERE 40 < pay",
        "SELECT id FROM emp WHERE 55 <= pay AND pay >= 30 AND 90 > pay AND 99 >= pay",
        "SELECT id FROM emp WHERE pay = 40.0 AND id <> 2",
        "SELECT id FROM emp WHERE pay > NULL",
        "SELECT id FROM emp WHERE pay > 'a'",
    )


def probe_index_prefixes():
    return _run(
        "CREATE INDEX i ON emp (dept, hired, pay)",
        "SELECT id FROM emp WHERE dept = 1 AND hired > '2020-01-15'",
        "SELECT id FROM emp WHERE dept = 2 AND hired <= DATE '2030-01-01'",
        "SELECT id FROM emp WHERE dept = 1 AND pay = 40",
        "UPDATE emp SET dept = 2 WHERE dept = 1 AND hired = '2020-02-15'",
        "SELECT id FROM emp WHERE dept = 2",
    )


def probe_index_choice():
    return _plans(
        "CREATE INDEX a ON emp (dept)",
        "CREATE INDEX b ON emp (dept, pay)",
        "SELECT 1 FROM emp WHERE dept = 1",
        "SELECT 1 FROM emp WHERE dept = 1 AND pay > 3 AND pay < 9",
        "SELECT 1 FROM emp e WHERE dept = 1 AND pay = 3 AND id = 1 + 1",
        "SELECT 1 FROM emp WHERE id > 0 AND dept = 1",
        "SELECT 1 FROM emp WHERE pay = 1 AND id = boss AND id = (SELECT 1)",
        "SELECT 1 FROM dept WHERE title >= 'a'",
    )


def probe_join_plans():
    return _plans(
        "SELECT 1 FROM emp e, dept d WHERE d.id = e.pay AND d.id = 1 AND name > 'a'",
        "SELECT 1 FROM emp e LEFT JOIN dept d ON d.id = e.dept AND d.id = 1 AND pay = 1 WHERE "
        "title = ''",
        "SELECT 1 FROM emp e FULL JOIN dept d ON d.id < e.dept WHERE pay = 1 AND d.id = 1",
        "SELECT 1 FROM emp e RIGHT JOIN dept d USING (id) WHERE d.id = 1 AND pay = 1",
        "SELECT 1 FROM emp JOIN dept ON hired = title",
    )


def probe_nested_plans():
    return _plans(
        "CREATE VIEW v AS SELECT id FROM emp WHERE id < 3",
        "SELECT * FROM v JOIN (SELECT 1 id) s USING (id) WHERE s.id = 1",
        "WITH c AS (SELECT * FROM v) SELECT * FROM c WHERE id = 1 EXCEPT VALUES (1)",
    )


def probe_inserts():
    return _run(
        "INSERT INTO dept (title, id) VALUES ('art', '9'), (DEFAULT, 7.0) RETURNING *, id + 1",
        "INSERT INTO dept SELECT id + 10, title || '2' FROM dept WHERE id < 3",
        "INSERT INTO dept (SELECT 20, NULL)",
        "SELECT * FROM dept",
    )


def probe_insert_misuse():
    return _run(
        "INSERT INTO dept VALUES (4, 'a', 1)",
        "INSERT INTO dept SELECT 4 WHERE FALSE",
        "INSERT INTO dept (id, id) VALUES (4, 4)",
        "INSERT INTO dept VALUES (4, 'a') RETURNING pay",
        "INSERT INTO dept VALUES (4, 'b'), (5, 'ops')",
        "INSERT INTO dept DEFAULT VALUES",
        "SELECT count(*) FROM dept",
    )


def probe_stored_types():
    return _run(
        "CREATE TABLE t (i INT, r REAL, s VARCHAR(3), b BOOLEAN, d DATE)",
        "INSERT INTO t VALUES (' 4.0 ', 4, 'abc', 'no', '2020-02-29') RETURNING *",
        "INSERT INTO t (i) VALUES ('4.5')",
        "INSERT INTO t (r) VALUES (FALSE)",
        "INSERT INTO t (s) VALUES ('abcd')",
        "INSERT INTO t (b) VALUES (1)",
        "INSERT INTO t (i) VALUES (1e19)",
    )


def probe_updates():
    return _run(
        "UPDATE emp SET pay = pay + id, dept = 3 WHERE boss = 1 RETURNING id, pay",
        "UPDATE emp SET pay = (SELECT max(pay) FROM emp) + 1, name = name || pay WHERE id < 3",
        "UPDATE dept SET title = DEFAULT WHERE id = 2",
        "UPDATE dept SET title = 'a', title = 'b'",
        "SELECT name, pay, title FROM emp LEFT JOIN dept ON dept = dept.id",
    )


def probe_deletes():
    return _run(
        "DELETE FROM emp WHERE pay < (SELECT avg(pay) FROM emp) RETURNING name",
        "DELETE FROM emp WHERE id = 77",
        "INSERT INTO emp (id, name) VALUES (2, 'new')",
        "SELECT id FROM emp",
    )


def probe_key_swaps():
    return _run(
        "UPDATE dept SET id = id + 1",
        "UPDATE dept SET id = 3 WHERE id = 2",
        "UPDATE dept SET title = NULL",
        "SELECT * FROM dept WHERE id >= 3",
    )


def probe_checks():
    return _run(
        "CREATE TABLE t (lo INT NOT NULL, hi INT CHECK (hi < 10), CHECK (lo <= hi AND lo > 0))",
        "INSERT INTO t VALUES (1, NULL), (9, '9')",
        "INSERT INTO t VALUES (1, 10)",
        "INSERT INTO t VALUES (5, 4)",
        "INSERT INTO t VALUES (NULL, 99)",
        "UPDATE t SET lo = lo - 1",
        "SELECT * FROM t",
    )


def probe_counters():
    return _run(
        "CREATE TABLE t (s TEXT UNIQUE, n INT AUTOINCREMENT(5))",
        "INSERT INTO t VALUES ('a', 2), ('b', NULL), ('c', 6), ('d', DEFAULT)",
        "INSERT INTO t (s) VALUES ('e'), ('a')",
        "INSERT INTO t VALUES ('a', 50) ON CONFLICT DO NOTHING",
        "DELETE FROM t WHERE n = 7",
        "CREATE INDEX i ON t (n)",
        "INSERT INTO t (s) VALUES ('f')",
        "UPDATE t SET n = 20 WHERE s = 'a'",
        "INSERT INTO t DEFAULT VALUES",
        "SELECT * FROM t",
    )


def probe_skip_conflicts():
    return _run(
        "INSERT INTO dept VALUES (8, 'lab'), (1, 'x'), (9, NULL), (10, NULL) ON CONFLICT DO "
        "NOTHING RETURNING id",
        "INSERT INTO dept VALUES (1, 'y') ON CONFLICT (title) DO NOTHING",
        "INSERT INTO dept VALUES (1, 'y') ON CONFLICT (id, title) DO NOTHING",
    )


def probe_upserts():
    return _run(
        "INSERT INTO dept VALUES (7, 'lab'), (8, 'new'), (0, 'ops') ON CONFLICT (title) DO "
        "UPDATE SET id = excluded.id * 10 + id WHERE excluded.id > dept.id RETURNING *",
        "INSERT INTO dept VALUES (5, 'p'), (5, 'q') ON CONFLICT (id) DO UPDATE SET title = 'r'",
        "INSERT INTO dept VALUES (1, 'p') ON CONFLICT (id) DO UPDATE SET title = 'new'",
        "INSERT INTO dept VALUES (1, 'p') ON CONFLICT DO UPDATE SET title = 'r'",
        "SELECT * FROM dept",
    )


def probe_plain_references():
    return _run(
        "CREATE TABLE r (d INT REFERENCES dept ON DELETE NO ACTION)",
        "INSERT INTO r VALUES (1), (NULL), (3)",
        "INSERT INTO r VALUES (4)",
        "DELETE FROM dept WHERE id = 3",
        "UPDATE dept SET id = id + 1",
        "UPDATE dept SET id = 4 - id",
        "DELETE FROM dept WHERE id = 2",
        "DROP TABLE dept",
    )


def probe_restrict():
    return _run(
        "CREATE TABLE r (d INT REFERENCES dept ON UPDATE RESTRICT ON DELETE RESTRICT)",
        "INSERT INTO r VALUES (1)",
        "UPDATE dept SET id = 4 - id",
        "UPDATE dept SET title = upper(title)",
        "DELETE FROM dept",
        "DELETE FROM dept WHERE id > 1",
    )


def probe_cascade_chain():
    return _run(
        "CREATE TABLE r (d INT PRIMARY KEY REFERENCES dept ON DELETE CASCADE ON UPDATE CASCADE)",
        "CREATE TABLE s (n INT, d INT REFERENCES r ON UPDATE CASCADE ON DELETE SET NULL)",
        "INSERT INTO r VALUES (2), (1)",
        "INSERT INTO s VALUES (1, 1), (2, 2), (3, 1)",
        "UPDATE dept SET id = id + 1",
        "DELETE FROM dept WHERE title = 'lab'",
        "SELECT * FROM r",
        "SELECT * FROM s",
    )


def probe_set_default():
    return _run(
        "CREATE TABLE r (t TEXT DEFAULT 'law' REFERENCES dept (title) ON DELETE SET DEFAULT)",
        "INSERT INTO r VALUES ('ops'), ('lab')",
        "DELETE FROM dept WHERE id = 1",
        "DELETE FROM dept WHERE id = 3",
        "SELECT * FROM r",
    )


def probe_self_reference():
    return _run(
        "CREATE TABLE n (up INT REFERENCES n ON DELETE CASCADE ON UPDATE CASCADE, k INT PRIMARY "
        "KEY)",
        "INSERT INTO n VALUES (6, 5), (5, 6), (6, 7), (NULL, 8), (8, 9)",
        "UPDATE n SET k = k + 1 RETURNING *",
        "ALTER TABLE n RENAME k TO j",
        "ALTER TABLE n RENAME TO m",
        "DELETE FROM m WHERE j = 6 RETURNING *",
        "SELECT * FROM m",
    )


def probe_composite_reference():
    return _run(
        "CREATE TABLE p (a INT, b TEXT, PRIMARY KEY (a, b))",
        "CREATE TABLE c (b TEXT, a INT, FOREIGN KEY (b, a) REFERENCES p (b, a) ON DELETE SET NULL)",
        "INSERT INTO p VALUES (1, 'x'), (2, 'y')",
        "INSERT INTO c VALUES ('x', 1), ('y', 2), (NULL, 7)",
        "INSERT INTO c VALUES ('x', 2)",
        "DELETE FROM p WHERE a = 1",
        "SELECT * FROM c",
    )


def probe_bad_references():
    return _run(
        "CREATE TABLE r (d REAL REFERENCES dept)",
        "CREATE TABLE r (d INT REFERENCES emp (pay))",
        "CREATE TABLE r (d INT REFERENCES gone)",
        "CREATE TABLE r (d INT REFERENCES r)",
        "CREATE UNIQUE INDEX u ON emp (name)",
        "CREATE TABLE r (d TEXT REFERENCES emp (name))",
        "DROP INDEX u",
        "ALTER TABLE emp ALTER name TYPE VARCHAR(9)",
        "ALTER TABLE r ALTER d TYPE TEXT",
    )


def probe_bad_tables():
    return _run(
        "CREATE TABLE t (x INT, y INT, x INT)",
        "CREATE TABLE t (x INT PRIMARY KEY, PRIMARY KEY (x))",
        "CREATE TABLE t (x INT, UNIQUE (y))",
        "CREATE TABLE t (x REAL AUTOINCREMENT)",
        "CREATE TABLE t (x INT AUTOINCREMENT, y INT AUTOINCREMENT)",
        "CREATE TABLE t (x INT CHECK (EXISTS (SELECT 1)))",
        "CREATE TABLE t (x INT CHECK (t.x > 0))",
        "CREATE TABLE t (x INT DEFAULT y)",
        "CREATE TABLE t (x INT DEFAULT 1 + 1)",
    )


def probe_shared_names():
    return _run(
        "CREATE INDEX dept ON emp (pay)",
        "CREATE INDEX IF NOT EXISTS i ON emp (pay)",
        "CREATE INDEX IF NOT EXISTS i ON gone (pay)",
        "CREATE TABLE IF NOT EXISTS i (x INT)",
        "CREATE TABLE IF NOT EXISTS emp (x INT)",
        "DROP TABLE IF EXISTS i",
        "DROP TABLE emp",
        "DROP INDEX i",
        "DROP INDEX IF EXISTS i",
    )


def probe_views():
    return _run(
        "CREATE VIEW v (d, total) AS SELECT dept, sum(pay) FROM emp GROUP BY dept",
        "CREATE VIEW w AS SELECT title, total FROM dept JOIN v ON d = id",
        "UPDATE emp SET pay = 1 WHERE id = 1",
        "WITH emp AS (SELECT 1) SELECT * FROM w",
        "SELECT (SELECT total FROM v WHERE d = id) FROM dept",
        "DROP VIEW v",
        "ALTER TABLE emp RENAME pay TO wage",
        "INSERT INTO v VALUES (1, 1)",
        "DROP VIEW w",
        "DROP VIEW v",
    )


def probe_bad_views():
    return _run(
        "CREATE VIEW v AS SELECT * FROM emp, dept",
        "CREATE VIEW v (a) AS SELECT * FROM dept",
        "CREATE VIEW v AS SELECT * FROM v",
        "CREATE VIEW v (a, b) AS SELECT * FROM dept",
        "ALTER TABLE dept ADD z INT",
    )


def probe_add_column():
    return _run(
        "ALTER TABLE dept ADD open BOOL DEFAULT 'yes' NOT NULL",
        "ALTER TABLE dept ADD COLUMN code INT UNIQUE",
        "ALTER TABLE dept ADD z INT CHECK (z > id) DEFAULT 2",
        "ALTER TABLE dept ADD z INT AUTOINCREMENT",
        "ALTER TABLE dept ADD z INT PRIMARY KEY",
        "ALTER TABLE dept ADD title INT",
        "UPDATE dept SET code = 1",
        "SELECT * FROM dept",
    )


def probe_drop_and_rename_column():
    return _run(
        "ALTER TABLE emp DROP dept",
        "ALTER TABLE emp DROP id",
        "ALTER TABLE emp DROP nothing",
        "ALTER TABLE emp RENAME id TO num",
        "ALTER TABLE emp RENAME pay TO name",
        "ALTER TABLE emp RENAME TO dept",
        "SELECT * FROM emp WHERE num = 2",
    )


def probe_change_column():
    return _run(
        "ALTER TABLE emp ALTER pay TYPE TEXT",
        "ALTER TABLE dept ALTER title TYPE VARCHAR(1)",
        "ALTER TABLE emp ALTER boss SET NOT NULL",
        "ALTER TABLE emp ALTER name DROP NOT NULL",
        "ALTER TABLE emp ALTER id DROP NOT NULL",
        "ALTER TABLE emp ALTER id SET NOT NULL",
        "ALTER TABLE emp ALTER dept SET DEFAULT (1 + 2)",
        "ALTER TABLE dept ALTER title DROP DEFAULT",
        "INSERT INTO emp (id) VALUES (9) RETURNING *",
        "INSERT INTO dept (id) VALUES (9) RETURNING *",
        "SELECT pay FROM emp",
    )


def probe_rollback():
    return _run(
        "BEGIN",
        "DELETE FROM dept WHERE id = 1",
        "ALTER TABLE dept RENAME TO d",
        "UPDATE d SET id = id * 5",
        "DROP TABLE emp",
        "ROLLBACK",
        "SELECT * FROM dept WHERE id < 9",
        "SELECT count(*) FROM emp",
        "SELECT * FROM d",
        "ROLLBACK",
    )


def probe_savepoints():
    return _run(
        "BEGIN TRANSACTION",
        "DELETE FROM emp WHERE id = 1",
        "SAVEPOINT x",
        "DELETE FROM emp WHERE id = 2",
        "SAVEPOINT y",
        "DELETE FROM emp WHERE id = 3",
        "SAVEPOINT x",
        "DELETE FROM emp WHERE id = 4",
        "ROLLBACK TO x",
        "SELECT id FROM emp",
        "RELEASE y",
        "ROLLBACK TO y",
        "ROLLBACK TO x",
        "BEGIN",
        "RELEASE x",
        "COMMIT TRANSACTION",
        "SELECT id FROM emp",
        "SAVEPOINT z",
    )


def probe_error_positions():
    positions = []
    for sql in ["SELECT (1", "\n\nSELECT 1 @", "SELECT 1\n FROM t JOIN u", "SELEC", "SELECT /* x"]:
        try:
            Database().execute(sql)
        except ParseError as error:
            positions.append((error.line, error.column))
    return positions


def probe_parameters():
    db = _company()
    return [
        _try(db.query, "SELECT ?, ?, ?, ?", (None, True, 0.5, date(2020, 1, 1))),
        _try(db.query, "SELECT id FROM emp WHERE id > :n LIMIT :n", {"n": 2, "spare": b""}),
        _try(db.query, "SELECT '?'", {}),
        _try(db.query, "SELECT ?, ?", [1]),
        _try(db.query, "SELECT ?", {"a": 1}),
        _try(db.query, "SELECT :x", {}),
        _try(db.query, "SELECT :x", (1,)),
        _try(db.query, "SELECT ?", [datetime(2020, 1, 1)]),
        _try(db.query, "SELECT ?", [float("nan")]),
        _try(db.query, "SELECT :x, ?", {"x": 1}),
        _try(db.query, "CREATE TABLE t (a INT DEFAULT ?)", [1]),
    ]


def probe_options():
    sql = "WITH RECURSIVE c (n) AS (SELECT ? UNION ALL SELECT n - 1 FROM c WHERE n > 1) "
    db = Database(today=date(2022, 3, 4), max_recursion=4)
    seen = [_try(db.query, sql + "SELECT CURRENT_DATE - n FROM c", [n]) for n in (4, 5)]
    db.set_today(date(2023, 1, 1))
    seen.append(_try(db.scalar, "SELECT CURRENT_DATE"))
    return seen + [_try(db.set_today, 5), _try(Database, max_recursion=0)]


def probe_batches_and_scripts():
    db = _company()
    sql = "UPDATE emp SET pay = :p WHERE dept = :d"
    return [
        _try(db.execute_many, sql, [{"p": 1, "d": 1}, {"p": 2, "d": 2}]),
        _try(db.execute_many, sql, [{"p": 7, "d": 1}, {"p": "x", "d": 2}]),
        _try(db.execute_script, "DELETE FROM emp WHERE id = 1; SELECT 1 / 0; DELETE FROM emp"),
        _try(db.execute_script, "DELETE FROM emp; oops"),
        [result.rows for result in db.execute_script("; SELECT pay FROM emp;; SELECT ';'")],
        _try(db.query, "SELECT 1; SELECT 1"),
        _try(db.explain, "DROP TABLE emp"),
        db.in_transaction,
    ]


def probe_blocks():
    db = _company()

    def remove(number, then):
        with db.transaction() as inner:
            inner.execute("DELETE FROM emp WHERE id = ?", [number])
            return inner.query(then), db.in_transaction

    seen = [_try(remove, 1, "SELECT 1"), _try(remove, 2, "ROLLBACK"), db.in_transaction]
    db.execute("BEGIN")
    seen += [_try(remove, 3, "SELECT 1"), _try(remove, 4, "SELECT x"), db.in_transaction]
    seen.append(db.query("SELECT id FROM emp"))
    db.execute("ROLLBACK")
    return seen + [db.query("SELECT id FROM emp")]


def probe_own_functions():
    db = Database()
    db.create_function("Twice", 1, lambda value: value * 2)
    db.create_function("shown", 2, lambda a, b: f"{a}/{b}", strict=False)
    db.create_function("odd", 0, dict)
    calls = ["TWICE('ab')", "twice(NULL)", "twice(1e308)", "shown(NULL, 1)", "odd()", "odd(1)"]
    names = ["Lower", "count", "rank", "coalesce", "twice"]
    return [_try(db.scalar, "SELECT " + call) for call in calls] + [
        _try(db.create_function, name, 1, abs) for name in names
    ]


def probe_result_shapes():
    db = _company()
    many = db.execute("SELECT title, id FROM dept")
    none = db.execute("SELECT id, 1 id FROM dept WHERE FALSE")
    return [
        [len(many), list(many), many.first(), many.dicts(), none.first()],
        [_try(many.column, which) for which in (0, 1, 2, -1, "id", "x")],
        [_try(call) for call in (many.one, many.column, none.one, none.scalar, none.dicts)],
    ]


def probe_render():
    result = _company().execute("SELECT pay / 2.0 half, pay > 50 top, name FROM emp")
    return [result.render(), result.render(null="-", max_rows=5), result.render(max_rows=0)]


def probe_schema_listing():
    db = _company()
    db.execute_script(
        """CREATE TABLE a (x VARCHAR(7) DEFAULT upper( 'q' ), y BOOL, z FLOAT NOT NULL,
            PRIMARY KEY (y));
        CREATE VIEW w AS SELECT 1; CREATE VIEW v AS SELECT 2;
        CREATE UNIQUE INDEX k ON a (z, x); CREATE INDEX j ON a (x); CREATE INDEX i ON a (y);
        DROP INDEX j"""
    )
    return [db.tables(), db.views(), db.indexes("a"), db.describe("a"), _try(db.describe, "v")]


def probe_table_from_query():
    db = _company()
    db.execute("CREATE TABLE t AS SELECT hired, coalesce(pay, 0.5) p, NULL n, id FROM emp OFFSET 3")
    mixed = _try(db.query, "CREATE TABLE u AS VALUES (TRUE), (1)")
    return [db.describe("t"), _try(db.query, "SELECT * FROM t"), mixed, db.tables()]


def probe_csv_import():
    db = _company()
    return [
        _try(db.import_csv, "dept", 'title,id\r"a\r\n""b"",",4\r,5\r"",6'),
        _try(db.import_csv, "dept", "id\n7\n"),
        _try(db.import_csv, "dept", '8\t?\n9\t"?"\n', header=False, delimiter="\t", null="?"),
        _try(db.import_csv, "dept", "id,title\n1,z\n10,lab\n11,z\n", skip_conflicts=True),
        _try(db.import_csv, "dept", "id,title\n"),
        db.query("SELECT * FROM dept"),
    ]


def probe_csv_refusals():
    db = _company()
    texts = ["id,title\n4,a\n\n", 'id\n"4"x', 'id\n"4', "id\n4,5", "pay\n4", "id\n1", "id\n\n"]
    seen = [_try(db.import_csv, "dept", text) for text in texts]
    seen += [_try(db.import_csv, "dept", "", delimiter=mark) for mark in ("", "\n")]
    return seen + [db.scalar("SELECT count(*) FROM dept")]


def probe_csv_export():
    db = _company()
    return [
        db.export_csv("SELECT name, pay / 4.0 p, hired, id > 4 FROM emp WHERE id > ?", [3]),
        db.export_csv("SELECT ?, ?, '', NULL, 'N'", ["a\nb", '"'], header=False, null="N"),
        db.export_csv("SELECT 1.5 a, 'x,y' b, '' c", delimiter="."),
    ]


def probe_dump():
    db = _company()
    db.execute_script(
        """CREATE TABLE "Log" (n INT AUTOINCREMENT PRIMARY KEY, "from" VARCHAR(5) NOT NULL,
            ok BOOL DEFAULT (1<2) CHECK (ok  OR n>1), r REAL, d INT, UNIQUE (r, d),
            FOREIGN KEY (d) REFERENCES dept ON UPDATE SET NULL);
        INSERT INTO "Log" ("from", r, d) VALUES ('it''s', -2, 1), ('', NULL, NULL);
        CREATE VIEW v ("a b") AS select n from "Log"; CREATE VIEW u AS SELECT * FROM v;
        CREATE INDEX "by day" ON emp (hired, id); DELETE FROM emp WHERE id > 1;
        ALTER TABLE dept RENAME TO unit; CREATE TABLE bare (x INT);
        CREATE UNIQUE INDEX one ON bare (x)"""
    )
    return [db.dump(), db.dump(data=False), Database.restore(db.dump()).dump() == db.dump()]


_SHOP = """
CREATE TABLE who (id INT PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, mail TEXT, v INT DEFAULT 4);
CREATE TABLE item (code TEXT PRIMARY KEY, title TEXT, body TEXT);
CREATE TABLE buy (id INT PRIMARY KEY AUTOINCREMENT, who INT REFERENCES who ON DELETE CASCADE,
    item TEXT REFERENCES item, n INT, day DATE);
CREATE INDEX by_who ON buy (who);
CREATE VIEW big AS SELECT id, n FROM buy WHERE n > 2;
INSERT INTO who VALUES (1, 'Åsa', 'asa@a.se', 1), (2, 'b%b', 'bob', NULL), (3, 'a sa', NULL, 7);
INSERT INTO item VALUES ('t', 'Green teas', 'Tea of the hills: green, mild and green again!'),
    ('c', 'Tea cups', 'Two glasses for tea'), ('p', 'Dishes', NULL);
INSERT INTO buy VALUES (1, 2, 't', 4, '2023-01-31'), (2, 1, 'c', -3, '2023-04-01'),
    (3, 2, 'c', 4, NULL), (4, NULL, 't', 40, '2023-01-02'), (5, 1, 't', NULL, '2024-01-02');
"""


def _shop(script=""):
    return Database.restore(_SHOP + script)


def _all(db, table):
    return _try(db.query, "SELECT * FROM " + table)


def _found(table, column, *lookups):
    db = _shop()
    query = sq.Select(table).columns(column)
    return [_try(lambda one=one: query.where(**one).run(db).column()) for one in lookups]


def _briefs(changes):
    return [(*change.brief(), change.columns) for change in changes]


def _keys(records):
    return [record.key for record in records]


def _step(db, feed, sql):
    db.execute_script(sql)
    return feed.poll()


def _searches(*queries, **options):
    index = sq.SearchIndex(_shop(), "item", {"title": 2.5, "body": 1})
    return [_try(index.search, query, **options) for query in queries]


def _policy():
    policy = sq.Policy(_shop())
    policy.add_role("buyer")
    policy.add_role("staff", includes=["buyer"])
    policy.allow("buyer", "buy", "all", where="who = :me")
    policy.allow("buyer", "who")
    return policy


def _upgraded(before, after, **options):
    db = Database.restore(before)
    return [_try(sq.upgrade_schema, db, Database.restore(after), **options), db.dump()]


def probe_lookup_comparisons():
    return _found(
        "buy",
        "id",
        {"n__lt": 4},
        {"n__le": 4},
        {"n__gt": 4},
        {"n__ne": 4},
        {"n": None},
        {"n__null": True},
        {"n__range": (None, 40)},
        {"n__range": (4, None)},
        {"n__in": (None, -3)},
        {"n__in": [40]},
    )


def probe_lookup_text():
    return _found(
        "who",
        "id",
        {"name__contains": "%"},
        {"name__iendswith": "SA"},
        {"name__startswith": "A"},
        {"name__upper__length__gt": 3},
        {"name__odd": 1},
        {"name": b"x"},
    )


def probe_lookup_dates():
    return _found(
        "buy",
        "id",
        {"day__year": 2023, "day__quarter": 1},
        {"day__weekday__in": [1, 6]},
        {"who__in": sq.Select("who").columns("id").where(v=1)},
    )


def probe_builder_arithmetic():
    n = sq.col("n")
    query = sq.Select("buy").columns(
        n - 1, 9 / n, 9 % n, -n * 2, (n != 4) | (n > 9), (n / 8.0).cast("INT")
    )
    return query.take(2).rows(_shop())


def probe_builder_joins():
    db = _shop()
    left = sq.Select("who", "w").join("buy", on=sq.col("w.id") == sq.col("who"), kind="full")
    using = sq.Select("big").join(sq.Select("who"), using="id").columns("source.*")
    return [
        left.columns("w.id", "buy.id").rows(db),
        using.rows(db),
        _try(left.join, "item"),
        _try(left.join, "item", using="a", kind="x"),
    ]


def probe_builder_groups():
    count = sq.fn("count", sq.col("n"), distinct=True)
    query = sq.Select("buy").columns(
        "item",
        count.named("c"),
        s=sq.fn("sum", sq.col("n")).filter(sq.col("n") > 0).filter(sq.col("id") < 4),
    )
    return (
        query.group_by("item")
        .having(count > 1)
        .order_by("id")
        .order_by("item")
        .run(_shop())
        .dicts()
    )


def probe_builder_windows():
    total = sq.fn("sum", sq.col("id"))
    frames = [total.over(order_by="-id", rows=rows) for rows in [(None, -1), (0, 2), None]]
    return sq.Select("buy").columns(*frames, total.over(partition_by=["item"])).rows(_shop())


def probe_builder_slices_and_sets():
    db = _shop()
    n = sq.Select("buy").columns("n").order_by(sq.col("n").desc(nulls_first=True))
    queries = [
        n.skip(1).take(3).skip(1),
        n.take(1).skip(2),
        n.distinct(),
        n.minus(n.take(3), keep_all=True),
        n.intersect(n.skip(3)),
        n.take(2).union(n.take(3)),
    ]
    return [query.run(db).column() for query in queries] + [n.count(db), _try(n.take, -1)]


def probe_builder_choices():
    own = sq.Select("buy").where(who=sq.col("w.id"), n__lt=0)
    label = sq.case(
        (sq.exists(own), sq.raw("name || ?", "'s")), otherwise=sq.case(otherwise=sq.val(0))
    )
    query = sq.Select("who", "w").columns(
        label, sq.any_of(), sq.all_of(), sq.col("v").between(1, 6)
    )
    return [query.rows(_shop()), _try(sq.raw, "? + ?", 1), _try(sq.raw, "1 2")]


def probe_builder_inserts():
    db = _shop()
    insert = (
        sq.Insert("who").values({"name": "b%b", "v": 2}).values(name="new").returning("name", "v")
    )
    forms = [
        insert.skip_conflicts(),
        insert.upsert("name"),
        insert.upsert(["name"], v=sq.col("v") * 3),
        sq.Insert("who"),
        sq.Insert("who").from_query(["v"], sq.Select("big").columns("n")),
    ]
    return [_try(lambda form=form: form.run(db).rows) for form in forms] + [
        db.scalar("SELECT sum(v) FROM who")
    ]


def probe_builder_updates():
    db = _shop()
    sq.Update("who").set(v=0, mail="m").reset("v").exclude(v=1, name="x").run(db)
    gone = sq.Delete("buy").where(item="t").exclude(n=4).returning("id").run(db)
    return [_all(db, "who"), gone.rows, _try(sq.Update("who").sql)]


def probe_session_finding():
    s = sq.Session(_shop())
    s.get("buy", 4)["n"] = -9
    s.delete(s.get("buy", "3"))
    return [
        _keys(s.find("buy", order_by=["n"])),
        _keys(s.find("buy", n=40)),
        s.get("buy", 3),
        s.get("buy", 8),
        _try(s.one, "buy"),
        s.one("who", v=7).key,
        _try(s.get, "buy", (1, 2)),
        _keys(s.pending()),
    ]


def probe_session_record_states():
    s = sq.Session(_shop())
    old, new = s.get("who", 1), s.add("who", v="3")
    old.update(v=1, mail=None, id=1)
    seen = [old.changes(), new.changes(), new.key, new.to_dict(), _try(old.update, id=2)]
    s.delete(new)
    return seen + [new.state, new.dirty, _try(new.update, v=1), _try(s.delete, new), s.commit()]


def probe_session_links():
    db = _shop()
    with sq.Session(db) as s:
        buy, who = s.add("buy", item="z"), s.add("who")
        s.add("item", code="z")
        s.link(buy, who)
        s.link(s.get("buy", 3), who, via="who")
        s.link(s.get("buy", 1), s.get("who", 3))
        s.unlink(s.get("buy", 2), "item")
        seen = _keys(s.children(who, "buy"))
    return [seen, db.query("SELECT id, who, item FROM buy")]


def probe_session_relations():
    s = sq.Session(_shop())
    who = s.get("who", 1)
    return [
        _keys(s.related(who, "item", through="buy")),
        _keys(s.children(who, "buy", order_by="-day")),
        s.parent(s.get("buy", 4), "who"),
        _try(s.parent, who, "item"),
    ]


def probe_session_tree():
    db = Database.restore("CREATE TABLE n (k INT PRIMARY KEY, up INT REFERENCES n)")
    db.execute("INSERT INTO n VALUES (1, 4), (2, 1), (3, 1), (4, 2), (5, 3)")
    s = sq.Session(db)
    seen = [_keys(s.ancestors(s.get("n", 5))), _keys(s.descendants(s.get("n", 1)))]
    s.delete(s.get("n", 3))
    s.delete(s.get("n", 5))
    return seen + [s.commit(), _all(db, "n")]


def probe_session_staleness():
    seen = []
    for versions in (None, {"who": "v"}):
        for change in ("UPDATE who SET mail = 'x'", "UPDATE who SET v = 9", "DELETE FROM who"):
            db = _shop()
            s = sq.Session(db, versions=versions)
            s.get("who", 2)["mail"] = "y"
            s.add("who")
            db.execute(change)
            seen.append(
                [_try(lambda s=s: s.commit()["update"]), db.scalar("SELECT sum(v) FROM who")]
            )
    return seen


def probe_session_failure_and_cascade():
    s = sq.Session(_shop())
    buy, twin = s.get("buy", 1), s.add("who", name="a sa")
    seen = [_try(s.commit), twin.state]
    s.rollback()
    s.delete(s.get("who", 2))
    return seen + [s.commit(), twin.state, buy.state]


def probe_schema_comparison():
    wanted = _shop(
        "DROP VIEW big; DROP INDEX by_who; ALTER TABLE buy DROP day; CREATE TABLE x (a "
        "INT); ALTER TABLE who ALTER v TYPE REAL; ALTER TABLE who ALTER v DROP DEFAULT"
    )
    return [sq.compare_schemas(_shop(), wanted), sq.compare_schemas(wanted, _shop())]


def probe_upgrade_columns():
    return _upgraded(
        "CREATE TABLE a (x INT NOT NULL, y TEXT); INSERT INTO a VALUES (1, NULL)",
        "CREATE TABLE a (x TEXT, y TEXT NOT NULL DEFAULT 'q', z INT NOT NULL DEFAULT 2)",
    )


def probe_upgrade_renames():
    return _upgraded(
        "CREATE TABLE a (x INT); CREATE VIEW v AS SELECT x FROM a",
        "CREATE TABLE b (y INT); CREATE INDEX i ON b (y); CREATE TABLE c (n INT "
        "AUTOINCREMENT(4)); CREATE VIEW v AS SELECT y FROM b",
        renames={"a": "b", "b.x": "y"},
    )


def probe_upgrade_losses():
    pairs = [
        ("VARCHAR(2)", "VARCHAR(3)"),
        ("TEXT", "VARCHAR(9)"),
        ("REAL", "INT"),
        ("INT", "REAL"),
        ("INT", "INT CHECK (x > 0)"),
    ]
    return [
        _upgraded(f"CREATE TABLE a (x {old})", f"CREATE TABLE a (x {new})")[0] for old, new in pairs
    ]


def probe_upgrade_drops():
    before = "CREATE TABLE a (x INT UNIQUE, y INT); CREATE TABLE b (x INT REFERENCES a (x))"
    return [
        _upgraded(before, "", allow_loss=True),
        _upgraded(before, "CREATE TABLE a (x INT UNIQUE)", allow_loss=True, dry_run=True),
    ]


def probe_migrator_moves():
    db = Database.restore("CREATE TABLE log (n INT)")
    m = sq.Migrator(db, table="Done")
    for n in (4, 1, 7):
        m.add(
            n,
            f"INSERT INTO log VALUES ({n})",
            lambda db, n=n: db.execute("INSERT INTO log VALUES (?)", [-n]),
        )
    return [
        m.version,
        m.migrate(4),
        m.status(),
        m.plan(),
        m.migrate(0),
        _try(m.plan, 2),
        _all(db, "log"),
        db.tables(),
    ]


def probe_migrator_refusals():
    db = Database()
    m = sq.Migrator(db).add(2, "VALUES ('a')").add(3, lambda db: None)
    m.migrate()
    other = sq.Migrator(db).add(1, "").add(2, "VALUES ('A')")
    return [
        other.status(),
        _try(other.plan),
        _try(m.plan, 2),
        _try(m.add, 2, ""),
        _try(m.add, 0, ""),
        _try(m.add(1, "").plan),
        m.plan(allow_skipped=True),
    ]


def probe_diff_of_tables():
    wanted = _shop("DELETE FROM who WHERE id = 1; UPDATE buy SET n = 1 WHERE id = 4")
    return [
        _briefs(sq.diff_tables(_shop(), wanted, ignore="day")),
        _briefs(sq.diff_tables(_shop(), wanted, "buy", where="n = 1")),
        _try(sq.diff_tables, _shop(), wanted, ignore="code"),
        _try(sq.diff_tables, _shop("ALTER TABLE who DROP v"), wanted),
    ]


def probe_sync_options():
    wanted = _shop(
        "DELETE FROM who WHERE id = 2; UPDATE buy SET n = 0; INSERT INTO who (v) VALUES (1)"
    )
    return [
        sq.count_changes(sq.sync_tables(_shop(), wanted, **options))
        for options in ({}, {"update": False}, {"delete": False}, {"ignore": ["n"]})
    ]


def probe_patch_conflicts():
    changes = sq.diff_tables(_shop(), _shop("UPDATE who SET v = 0"))
    seen = []
    for rule in ("fail", "skip", "overwrite", "ask"):
        db = _shop("DELETE FROM who WHERE id = 1; UPDATE who SET v = 5, mail = 'm' WHERE id = 2")
        seen.append(
            [
                _try(lambda db=db, rule=rule: len(sq.apply_changes(db, changes, on_conflict=rule))),
                db.query("SELECT mail, v FROM who"),
            ]
        )
    return seen


def probe_changes_compacted():
    db = _shop()
    feed = sq.Feed(db, "who")
    _step(db, feed, "UPDATE who SET v = 7; INSERT INTO who (v) VALUES (0)")
    _step(db, feed, "UPDATE who SET v = 1 WHERE id = 1; DELETE FROM who WHERE id IN (2, 4)")
    return [
        [(c.before, c.after) for c in sq.compact_changes(feed.since(0))],
        [c.brief() for c in sq.invert_changes(feed.since(1))],
    ]


def probe_merge_preferences():
    seen = []
    for prefer in (None, "ours", "theirs"):
        ours = _shop("UPDATE buy SET n = 5 WHERE id < 3; DELETE FROM buy WHERE id = 4")
        theirs = _shop("UPDATE buy SET n = 6, who = 3 WHERE id IN (1, 4, 5)")
        merge = sq.merge_databases(_shop(), ours, theirs, prefer=prefer)
        seen.append([merge.applied, len(merge.changes), ours.query("SELECT who, n FROM buy")])
    return [seen, merge.conflicts]


def probe_merge_counters():
    add = "INSERT INTO who (id) VALUES (8);"
    ours, theirs = (
        _shop(add + "UPDATE who SET v = 10"),
        _shop(
            add
            + (
                "UPDATE who SET v = 10, mail = 'z' WHERE id < 9; UPDATE who "
                "SET mail = NULL WHERE id = 8"
            )
        ),
    )
    merge = sq.merge_databases(_shop(), ours, theirs, "who", counters=["v"])
    return [
        merge.conflicts,
        _all(ours, "who"),
        _try(sq.merge_databases, ours, ours, ours, prefer="x"),
    ]


def probe_feed_history():
    db = _shop()
    feed = sq.Feed(db, ["item", "who"], keep=2)
    for n in (1, 2, 3):
        _step(db, feed, f"DELETE FROM who WHERE id = {n}")
    return [
        feed.oldest,
        feed.position,
        _briefs(feed.since(1, until=2)),
        feed.rows_at("who", 1),
        _try(feed.since, 0),
        _try(feed.since, 4),
        _try(feed.rows_at, "buy", 3),
    ]


def probe_feed_readers():
    db = _shop()
    feed = sq.Feed(db)
    feed.subscribe("a", tables="buy")
    _step(db, feed, "DELETE FROM who WHERE id = 1")
    feed.subscribe("b", kinds=["update"])
    _step(db, feed, "UPDATE who SET v = 7; DELETE FROM buy WHERE id = 1")
    seen = [
        [c.key for c in feed.read("a", batches=1)],
        _briefs(feed.read("b")),
        feed.trim(),
        _try(feed.subscribe, "a"),
    ]
    feed.unsubscribe("a")
    return seen + [feed.trim(), feed.oldest, _try(feed.read, "a")]


def probe_replica_moves():
    db = _shop()
    replica = sq.Replica(sq.Feed(db), delay=1)
    seen = []
    for sql in ("DELETE FROM who WHERE id = 2", "UPDATE buy SET n = 0"):
        db.execute(sql)
        seen.append([replica.pull(), replica.lag])
    return seen + [
        replica.move_to(2),
        replica.pull(),
        replica.move_to(0),
        replica.db.query("SELECT id, n FROM buy"),
        replica.db.indexes("buy"),
    ]


def probe_replica_drift():
    db = _shop()
    replica = sq.Replica(sq.Feed(db, "who"))
    replica.db.execute("UPDATE who SET v = 1")
    db.execute("UPDATE who SET v = 2 WHERE id = 3")
    return [
        _briefs(replica.drift()),
        _try(replica.pull),
        replica.position,
        replica.reload(),
        _all(replica.db, "who"),
        _try(sq.Replica, sq.Feed(db, "buy")),
    ]


def probe_subsets():
    parts = [
        sq.extract_subset(_shop(), {"item": "code = 'c'"}, **options)
        for options in ({}, {"depth": 0}, {"skip": "buy"})
    ]
    parts.append(sq.extract_subset(_shop(), {"buy": "id = 4", "who": "id = 2"}, depth=1))
    return [
        [part.execute("SELECT * FROM " + name).column() for name in part.tables()] for part in parts
    ]


def probe_summary_refresh():
    db = _shop()
    summary = sq.Summary(db, "s", "buy", "who", {"c": "count:n", "m": "median:n"}, where="id <> 3")
    db.execute("UPDATE buy SET day = NULL")
    seen = [_all(db, "s"), summary.stale]
    db.execute_script("UPDATE buy SET who = 3 WHERE id = 1; UPDATE buy SET n = 1 WHERE id = 4")
    return seen + [summary.stale, summary.refresh(), summary.stale, _all(db, "s")]


def probe_summary_definition():
    db = _shop()
    summary = sq.Summary(db, "s", "buy", ["item", "who"], {"d": "max:day", "k": "sum:distinct:n"})
    db.execute("DELETE FROM s WHERE who = 1")
    bad = [
        ("who", {}),
        ([], {"c": "count"}),
        ("who", {"who": "count"}),
        ("who", {"c": "upper:item"}),
        ("who", {"c": "min"}),
        ("who", {"c": "min:x"}),
    ]
    return [
        [c["type"] for c in db.describe("s")],
        summary.rebuild(),
        db.query("SELECT item, who, k FROM s"),
        [_try(sq.Summary, db, "x", "buy", *one) for one in bad],
    ]


def probe_pages_forward():
    db = _shop()
    return [
        [[row[0] for row in page.rows] for page in sq.Paginator(db, "buy", order, size=2).pages()]
        for order in ("n", "-day", ["-item", "who"], "-id")
    ]


def probe_pages_backward():
    pager = sq.Paginator(_shop(), "buy", ["who", "-n"], size=2)
    pages = [pager.last()]
    while pages[-1].previous:
        pages.append(pager.page(pages[-1].previous))
    return [
        [([row[0] for row in page.rows], page.next is None) for page in pages],
        pager.page_count(),
    ]


def probe_page_cursors():
    db = _shop()
    pager = sq.Paginator(db, "big", size=2, key="id")
    cursor = pager.page().next
    db.execute("DELETE FROM buy WHERE id = 4")
    return [
        pager.page(cursor).rows,
        pager.page_count(),
        pager.last().columns,
        _try(pager.page, "00"),
        _try(sq.Paginator(db, "buy", "n").page, cursor),
        _try(sq.Paginator, db, "big"),
    ]


def probe_pivot_grid():
    result = sq.pivot(_shop(), "buy", "item", "who", "avg:n", fill="-", totals=True)
    return [result.columns, result.rows]


def probe_pivot_chosen_values():
    result = sq.pivot(
        _shop(),
        "buy",
        ["who", "n"],
        "item",
        "count",
        values=["t", "p", "t"],
        where="id > 1",
        totals=True,
    )
    return [
        result.columns,
        result.rows,
        _try(sq.pivot, _shop(), "buy", "n", "item", "count", values=["n"]),
    ]


def probe_unpivot():
    result = sq.unpivot(
        _shop(), "who", ["id"], columns=["v", "mail"], names=("k", "x"), keep_nulls=True
    )
    return [result.columns, result.rows, sq.unpivot(_shop(), sq.Select("who").skip(2), "id").rows]


def probe_rollup():
    result = sq.rollup(_shop(), "buy", ["item", "who"], {"s": "sum:n"})
    return [result.columns, result.rows]


def probe_report_text():
    result = _shop().execute("SELECT item, n, day FROM buy ORDER BY 1")
    return sq.Report(
        result,
        headings={"n": "Amount"},
        formats={"n": "accounting", "day": "date:MM/YY"},
        totals=["n"],
        merge="item",
        null="?",
    ).text(gap=1)


def probe_report_markdown():
    result = _shop().execute("SELECT v / 8.0 s, v > 1 f, name || '|\n' t, mail FROM who")
    return sq.Report(
        result, formats={"s": "percent:1", "f": "flag:on/", "mail": "cut:3"}, totals="s"
    ).markdown()


def probe_report_refusals():
    result = Database().execute("SELECT 1234.56 a")
    formats = ["number:1", "date:YY", "flag:a/b", "cut:0", "number:"]
    return [
        _try(lambda one=one: sq.Report(result, formats={"a": one}).cells()) for one in formats
    ] + [_try(sq.Report, result, merge="b")]


def probe_bar_chart():
    result = _shop().execute("SELECT who, n, item FROM buy")
    return [sq.bar_chart(result, "who", "n", width=15), _try(sq.bar_chart, result, "n", "item")]


def probe_column_profiles():
    db = _shop("CREATE VIEW m (a, b) AS VALUES (1, NULL), (TRUE, NULL), (1.0, NULL)")
    return [
        sq.profile_column(db, *place)
        for place in [("buy", "n"), ("who", "mail"), ("m", "a"), ("m", "b")]
    ] + [sq.profile_column(db, "buy", "day")["days"]]


def probe_column_spread():
    db = _shop()
    return [
        sq.histogram(db, "buy", "n", 4),
        sq.histogram(db, sq.Select("buy").take(1), "n"),
        sq.top_values(db, "buy", "n", 2),
        sq.outliers(db, "buy", "n"),
        sq.outliers(db, "buy", "n", reach=0.25),
    ]


def probe_suggested_types():
    db = Database.restore(
        "CREATE VIEW v (a, b, c, d, e) AS VALUES ('1', 'yes', '2020-01-01', 1, '1e-1'), "
        "(2.0, '0', NULL, 'x', 3)"
    )
    return [sq.suggest_type(db, "v", name) for name in "abcde"]


def probe_discovered_keys():
    db = _shop("UPDATE buy SET n = 1 WHERE n IS NULL")
    return [
        sq.candidate_keys(db, "buy"),
        sq.candidate_keys(db, "who", max_columns=1),
        sq.dependencies(db, sq.Select("buy").columns("who", "n", "item", k=sq.col("n") > 3)),
    ]


def probe_discovered_references_and_duplicates():
    db = _shop()
    return [
        sq.suggest_references(db, "who", min_share=0.5),
        sq.suggest_references(db, "buy", min_share=0.5),
        sq.find_duplicates(db, "buy", ["who"]),
        sq.find_duplicates(db, "who", "name", loose=True),
    ]


def probe_analyzer():
    text = "It's O'Neil's ties, flies & classes_of Über gas this 42s"
    return [
        sq.Analyzer().terms(text),
        sq.Analyzer(plurals=False, stop_words=["IT"], synonyms={"gas": "Fuels"}).terms(text),
    ]


def probe_search_scores():
    return _searches(
        "tea", "green tea", "glass OR dish OR green", "tea -cups", "-cups", "the", "body:tea"
    )


def probe_search_patterns():
    return _searches(
        '"tea in a hill"', '"tea hill"', "tea-cup", "G*", "dash~", 'title:"green tea"'
    ) + _searches("tea", limit=1, where="code < 't'")


def probe_search_errors():
    return _searches(
        '"a', "OR tea", "tea OR", "a OR OR b", "tea OR -cup", "code:t", "*", "red-tea~"
    )


def probe_search_highlights():
    index = sq.SearchIndex(_shop(), "item", ["title", "body"])
    return [index.highlight("green mild -tea", "t", "body", words=n) for n in (None, 2, 4, 9)] + [
        index.highlight("title:tea", "c", "body", words=2),
        index.highlight("cup", "c", "title", marks="<>"),
        index.highlight("x", "p", "body"),
        _try(index.highlight, "x", "q", "body"),
    ]


def probe_search_vocabulary():
    db = _shop()
    index = sq.SearchIndex(db, "item", ["title", "body"])
    seen = [
        index.complete("T"),
        index.correct("tee graan glosss xyzzy"),
        index.facets("tea", "code"),
    ]
    db.execute_script("DELETE FROM item WHERE code = 'p'; UPDATE item SET body = 'mug'")
    return seen + [
        index.complete("", limit=4),
        _try(sq.SearchIndex, db, "buy", "n"),
        _try(sq.SearchIndex, db, "item", []),
    ]


def probe_access_reading():
    user = _policy().connect("staff", me=2)
    queries = [
        "SELECT * FROM big",
        "SELECT name FROM who WHERE id IN (SELECT who FROM buy)",
        "SELECT * FROM item",
        "WITH RECURSIVE buy (n) AS (SELECT count(*) FROM big UNION SELECT n + 1 FROM buy "
        "WHERE n < 3) SELECT * FROM buy",
        "BEGIN",
    ]
    return [_try(user.query, sql) for sql in queries] + [user.tables(), user.can("delete", "who")]


def probe_access_writing():
    user = _policy().connect("buyer", me=1)
    statements = [
        "UPDATE buy SET n = 1 RETURNING id",
        "UPDATE buy SET who = 2",
        "INSERT INTO buy (who) SELECT who FROM buy",
        "INSERT INTO buy (who) VALUES (2)",
        "INSERT INTO buy (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET n = 0",
        "DELETE FROM buy WHERE n = 1 OR n = 4 RETURNING id",
        "DELETE FROM who",
    ]
    return [_try(_outcome, user, sql) for sql in statements]


def probe_access_denials():
    policy = _policy()
    policy.allow("staff", "buy")
    policy.deny("staff", "buy", "select", where="n > 9")
    policy.allow("staff", "who", "update", columns=["mail"], where="id > :me")
    user = policy.connect(["staff"], me=1)
    return [
        user.query("SELECT id FROM buy"),
        _try(_outcome, user, "UPDATE who SET mail = ''"),
        _try(user.query, "UPDATE who SET mail = '', v = 1"),
        policy.revoke("staff", "buy"),
        user.scalar("SELECT count(*) FROM buy"),
        _try(policy.connect, "x"),
        _try(policy.add_role, "staff"),
        _try(policy.connect("buyer").query, "SELECT 1 FROM buy"),
    ]


def probe_access_masks():
    policy = _policy()
    policy.mask("who", "mail", "email", unless="staff")
    policy.mask("buy", "n", "step:5")
    buyer, staff = policy.connect("buyer", me=1), policy.connect("staff", me=1)
    statements = [
        "SELECT mail FROM who",
        "SELECT n FROM buy",
        "UPDATE buy SET n = 1 RETURNING *",
        "DELETE FROM buy WHERE EXISTS (SELECT 1 WHERE n = 1)",
        "UPDATE buy SET n = 9 RETURNING id",
    ]
    return [_try(buyer.query, sql) for sql in statements] + [
        staff.query(statements[0]),
        _try(policy.mask, "who", "v", "year"),
        _try(policy.mask, "who", "v", "blur"),
    ]


def probe_anonymized_masks():
    copy = sq.anonymize(
        _shop(),
        {
            "who.mail": "last:3",
            "item.body": "first:3",
            "who.v": "null",
            "item.title": "stars",
            "buy.day": "year",
        },
    )
    return [
        copy.query("SELECT mail, v FROM who"),
        copy.query("SELECT title, body FROM item"),
        _try(copy.query, "SELECT DISTINCT day FROM buy"),
    ]


def probe_anonymized_keys():
    copy = sq.anonymize(
        _shop("DELETE FROM who WHERE id = 1"), {"item.code": "pseudonym", "who.id": "pseudonym"}
    )
    return [
        copy.query("SELECT who, item FROM buy"),
        copy.views(),
        _try(sq.anonymize, _shop(), {"item.code": "pseudonym", "buy.item": "stars"}),
        _try(sq.anonymize, _shop(), {"buy.day": "pseudonym"}),
    ]


def _pairs(rows):
    return Database.restore(
        f"CREATE TABLE p (a TEXT, b INT, n REAL, PRIMARY KEY (b, a)); INSERT INTO p VALUES {rows}"
    )


def probe_session_composite_key():
    db = _pairs("('x', 2, 1), ('y', 1, 2), ('x', 1, 3)")
    with sq.Session(db) as s:
        s.get("p", ("1", "x"))["n"] = 8
        s.delete(s.get("p", (2, "x")))
        s.add("p", a="a", b=1)
    return [_keys(s.find("p")), db.query("SELECT * FROM p")]


def probe_session_block_that_raises():
    db = _shop()
    try:
        with sq.Session(db) as s:
            who = s.get("who", 1)
            who["v"] = 50
            who["v"] = "many"
    except SqlError as error:
        return [type(error).__name__, who["v"], who.dirty, db.scalar("SELECT sum(v) FROM who")]
    return None


def probe_sync_composite_key():
    db = _pairs("('x', 2, 1), ('y', 1, 2), ('x', 1, 3)")
    done = sq.sync_tables(db, _pairs("('a', 2, 1), ('y', 1, NULL), ('x', 1, 3)"))
    return [_briefs(done), db.query("SELECT * FROM p")]


def probe_pages_composite_key():
    db = _pairs("('it''s', -2, -0.5), ('y', 1, NULL), ('x', 1, -0.5), ('z', 0, NULL)")
    return [page.rows for page in sq.Paginator(db, "p", "-n", size=1).pages()]


def probe_patch_sets_off_foreign_key_actions():
    changes = sq.diff_tables(_shop(), _shop("DELETE FROM who WHERE id = 2"), "who")
    db = _shop()
    done = sq.apply_changes(db, changes)
    orphans = sq.diff_tables(db, _shop("DELETE FROM buy; DELETE FROM item"), "item")
    return [_briefs(done), db.query("SELECT id FROM buy"), _try(sq.apply_changes, db, orphans)]


def probe_search_with_own_analyzer():
    analyzer = sq.Analyzer(stop_words=["green"], synonyms={"glasses": "cups"})
    index = sq.SearchIndex(_shop(), "item", ["title", "body"], analyzer=analyzer)
    return [index.search(query) for query in ("glass", "green", "the green", '"mild and"')]
