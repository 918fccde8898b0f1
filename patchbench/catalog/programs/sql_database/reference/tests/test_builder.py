import pytest

from sql_database import (
    BindError,
    Database,
    Delete,
    Insert,
    Select,
    Update,
    any_of,
    case,
    col,
    exists,
    fn,
    raw,
    val,
)


def pets():
    return Database.restore(
        "CREATE TABLE p (id INT PRIMARY KEY, name TEXT DEFAULT 'x', age INT);"
        "INSERT INTO p VALUES (1, 'Rex', 3), (2, 'a_b', NULL), (3, 'Tom', 7)"
    )


def test_adults_are_listed_oldest_first():
    query = Select("p").columns("name", next=col("age") + 1).where(age__ge=3).order_by("-age")
    assert query.run(pets()).dicts() == [{"name": "Tom", "next": 8}, {"name": "Rex", "next": 4}]


def test_unknown_ages_survive_an_exclusion():
    ids = Select("p").columns("id")
    assert ids.exclude(age=3, id=3).rows(pets()) == [(2,)]
    assert ids.where(age__ne=3).rows(pets()) == [(2,), (3,)]
    assert ids.where(col("age") != 3).rows(pets()) == [(3,)]


def test_wildcards_typed_by_a_user_are_literal():
    ids = Select("p").columns("id")
    assert ids.where(name__contains="_").rows(pets()) == [(2,)]
    assert ids.where(any_of(name__istartswith="r", name__endswith="M")).rows(pets()) == [(1,)]


def test_lists_and_ranges_pick_ages():
    ids = Select("p").columns("id")
    assert ids.where(age__in=[7, None]).rows(pets()) == [(2,), (3,)]
    assert ids.where(age__range=(3, 7)).rows(pets()) == [(1,)]
    assert ids.where(age__in=[]).count(pets()) == 0


def test_lookups_can_transform_a_column():
    assert Select("p").where(name__lower="tom", age__null=False).count(pets()) == 1
    with pytest.raises(BindError):
        Select("p").where(name__shout=1)


def test_slices_apply_in_turn():
    ids = Select("p").columns("id")
    assert ids.take(2).skip(1).take(5).rows(pets()) == [(2,)]
    assert ids.skip(1).skip(1).rows(pets()) == [(3,)]


def test_each_pet_is_paired_with_the_next():
    query = Select("p", "a").join("p", "b", on=col("b.id") == col("a.id") + 1, kind="left")
    assert query.columns("a.id", "b.age").rows(pets()) == [(1, None), (2, 7), (3, None)]
    with pytest.raises(BindError):
        query.join("p")


def test_groups_are_filtered_by_size():
    query = Select("p").columns(col("id") % 2, fn("sum", col("age"))).group_by(col("id") % 2)
    assert query.having(fn("count") > 1).rows(pets()) == [(1, 10)]


def test_moving_total_covers_two_rows():
    total = fn("sum", col("id")).over(order_by="id", rows=(-1, 0))
    rest = fn("count").over(partition_by=col("id") % 2, rows=(1, None))
    assert Select("p").columns(total, rest).rows(pets()) == [(1, 1), (3, 0), (5, 0)]


def test_names_of_older_pets_are_joined():
    names = fn("string_agg", col("name"), "+", distinct=True, order_by="-id").filter(col("age") > 0)
    assert Select("p").columns(names).rows(pets()) == [("Tom+Rex",)]


def test_pets_are_labelled_by_age():
    label = case((col("age").between(1, 3), "young"), otherwise=(-col("age")).cast("TEXT"))
    query = Select("p").columns(label.named("l")).order_by(col("age").asc(nulls_first=True))
    assert query.rows(pets()) == [(None,), ("young",), ("-7",)]


def test_subqueries_find_the_oldest():
    top = Select("p").columns(fn("max", col("age")))
    assert Select("p").where(exists(top), age=top, age__in=top).rows(pets()) == [(3, "Tom", 7)]


def test_queries_combine_as_sets():
    ids = Select("p").columns("id")
    assert ids.minus(ids.take(1)).rows(pets()) == [(2,), (3,)]
    assert ids.union(ids, keep_all=True).count(pets()) == 6
    assert ids.intersect(ids.skip(2)).distinct().rows(pets()) == [(3,)]


def test_raw_sql_takes_values():
    assert Select("p").columns(raw("id-?", -1), 10 - val(4)).take(1).rows(pets()) == [(2, 6)]
    with pytest.raises(TypeError):
        bool(col("id") > 1)


def test_missing_values_get_defaults():
    insert = Insert("p").values({"id": 4, "name": "Bo"}, id=5, age=1).returning("*")
    assert insert.run(pets()).rows == [(4, "Bo", None), (5, "x", 1)]


def test_known_pet_is_updated_or_skipped():
    insert = Insert("p").values(id=1, age=4).returning("*")
    assert insert.upsert("id").run(pets()).rows == [(1, "Rex", 4)]
    assert insert.skip_conflicts().run(pets()).rows == []


def test_rows_are_copied_from_a_query():
    query = Select("p").columns(col("id") + 3)
    assert Insert("p").from_query("id", query).run(pets()).rowcount == 3
    with pytest.raises(BindError):
        Insert("p").sql()


def test_birthday_and_farewell():
    update = Update("p").set(age=col("age") + 1).reset("name").where(id=3).returning("*")
    assert update.run(pets()).rows == [(3, "x", 8)]
    assert Delete("p").exclude(age__gt=3).run(pets()).rowcount == 2
