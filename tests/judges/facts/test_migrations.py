"""Old migrations keep a column's name for ever, though a new one takes the column away."""

import pytest

SPEC = "An invoice MUST record its `due_date`."
MODEL = "class Invoice(Base):\n    total: int\n    due_date: date\n    paid: bool\n"
# The path of a migration, and those that create, rename and drop the column.
TOOLS = {
    "sql": (
        "migrations/{}.sql",
        "CREATE TABLE invoice (total int, due_date date);\n",
        "ALTER TABLE invoice\n  RENAME COLUMN due_date TO pay_by;\n",
        "ALTER TABLE invoice DROP COLUMN due_date;\n",
    ),
    "django": (
        "app/migrations/{}.py",
        'steps = [CreateModel("Invoice", [("due_date", DateField())])]\n',
        'steps = [\n    RenameField(\n        old_name="due_date",\n        name="pay_by",\n)]\n',
        'steps = [RemoveField("invoice", "due_date")]\n',
    ),
    "alembic": (
        "alembic/versions/{}.py",
        'op.add_column("invoice", Column("due_date", Date))\n',
        'op.alter_column("invoice", "due_date", new_column_name="pay_by")\n',
        'op.drop_column("invoice", "due_date")\n',
    ),
    "rails": (
        "db/migrate/{}.rb",
        "add_column :invoices, :due_date, :date\n",
        "rename_column :invoices, :due_date, :pay_by\n",
        "remove_column :invoices, :due_date\n",
    ),
}
WITHOUT = MODEL.replace("    due_date: date\n", "")


def migrated(bench, tool, model, migration, mapped=True):
    path, creation, *_ = TOOLS[tool]
    before = {"app/invoice.py": MODEL, path.format("001"): creation}
    change = {"app/invoice.py": model, path.format("002"): migration}
    return bench.change(SPEC, before, change, mapped=mapped)


@pytest.mark.parametrize("mapped", [True, False])
@pytest.mark.parametrize("tool", TOOLS)
def test_a_column_that_is_renamed_or_dropped_is_gone(bench, tool, mapped):
    *_, rename, drop = TOOLS[tool]
    assert migrated(bench, tool, MODEL.replace("due_date", "pay_by"), rename, mapped).blames(1)
    assert migrated(bench, tool, WITHOUT, drop, mapped).blames(1)


def test_a_column_that_the_database_now_fills_is_still_there(bench):
    default = "ALTER TABLE invoice ALTER COLUMN due_date SET DEFAULT now();\n"
    assert migrated(bench, "sql", WITHOUT, default).passes()


def test_another_table_may_keep_its_column_of_that_name(bench):
    path, creation, _, drop = TOOLS["sql"]
    quote = MODEL.replace("Invoice", "Quote")
    before = {"app/invoice.py": MODEL, "app/quote.py": quote, path.format("001"): creation}
    change = {
        "app/quote.py": WITHOUT.replace("Invoice", "Quote"),
        path.format("002"): drop.replace("invoice", "quote"),
    }
    assert bench.change(SPEC, before, change).passes()
