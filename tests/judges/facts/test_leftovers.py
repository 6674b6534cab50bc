"""Changes that take something from one place, and leave the requirement met."""

import pytest

from specdrift.code.parsed.file_set import MAX_PARSED

CODECS = """
    class PlainCodec:
        @classmethod
        def create(cls, rows):
            if not rows:
                raise ValueError("empty table")
            return cls()


    class ZipCodec:
        @classmethod
        def create(cls, rows):
            return cls()
"""
EXPORT = """
    def export_report(rows):
        codec = PlainCodec.create(rows)
        return codec.dump()
"""


def swap_codec(bench, spec, is_one_file):
    swap = "= PlainCodec.create", "= ZipCodec.create"
    if is_one_file:
        return bench.edit(spec, "src/export.py", CODECS + EXPORT, *swap)
    return bench.edit(spec, "src/export.py", EXPORT, *swap, beside={"src/codecs.py": CODECS})


@pytest.mark.parametrize("is_one_file", [False, True])
@pytest.mark.parametrize(
    "spec",
    [
        "Exporting a report MUST go through `PlainCodec.create`.",
        "`PlainCodec.create` MUST be used to export a report.",
    ],
)
def test_a_required_use_that_changed_blocks(bench, spec, is_one_file):
    assert swap_codec(bench, spec, is_one_file).blames(1)


@pytest.mark.parametrize("is_one_file", [False, True])
@pytest.mark.parametrize(
    "spec",
    [
        "`PlainCodec.create` MUST refuse an empty table.",
        "The `PlainCodec` class MUST keep the rows in their order.",
    ],
)
def test_a_changed_use_leaves_the_definition_as_specified(bench, spec, is_one_file):
    assert swap_codec(bench, spec, is_one_file).passes()


@pytest.mark.parametrize("name", ["theme_tint", "shade_colour"])
def test_a_value_may_move_into_the_function_that_now_gives_it(bench, name):
    code = """
        fn draw_overlay(canvas: &mut Canvas) {
            let shade = [0.2, 0.2, 0.3, 0.4];
            canvas.fill(shade);
        }

        fn clear(canvas: &mut Canvas) {
            canvas.reset();
        }
    """
    body = "".join(f"    let part{n} = read_system(Part::P{n});\n" for n in range(12))
    added = f"fn {name}() -> [f32; 4] {{\n{body}    mix(part0).unwrap_or([0.2, 0.2, 0.3, 0.4])\n}}"
    spec = "The overlay shade MUST be drawn at 40% opacity."
    swaps = "[0.2, 0.2, 0.3, 0.4]", f"{name}()", "reset();\n}", f"reset();\n}}\n\n{added}"
    assert bench.edit(spec, "src/overlay.rs", code, *swaps).passes()


def test_a_template_that_is_left_is_found_among_many_files(bench):
    layout = """
        export function sockets(deviceId: string) {
          return [
            { id: `${deviceId}:input` },
            { id: "spare" },
          ];
        }
    """
    beside = {f"src/view/form{n}.ts": f"export const input{n} = field();\n" for n in range(50)}
    beside["src/wiring.ts"] = "export const inputSocketId = (id: string) => `${id}:input`;\n"
    spec = "A device's input socket ID MUST be `${deviceId}:input`."
    swap = "    { id: `${deviceId}:input` },\n", ""
    assert bench.edit(spec, "src/view/layout.ts", layout, *swap, beside=beside).passes()


def test_a_description_only_mentions_a_route(bench):
    tools = """
        TOOLS = [
            Tool(description="Make a backup right away (like POST /api/backups)."),
        ]
    """
    spec = "`POST /api/backups` MUST start a backup and return its ID."
    swap = "Make a backup right away (like POST /api/backups).", "List the volumes that are full."
    assert bench.edit(spec, "src/tools.py", tools, *swap).is_quiet()


def test_a_route_with_its_method_in_one_string_is_no_mention(bench):
    code = """
        package api

        func Routes(mux *http.ServeMux) {
            mux.HandleFunc("POST /api/backups", startBackup)
        }
    """
    spec = "`POST /api/backups` MUST start a backup and return its ID."
    assert bench.edit(spec, "api/routes.go", code, "/api/backups", "/api/dumps").blames(1)


def test_a_wire_name_blames_only_the_requirement_of_its_own_struct(bench):
    spec = """
        - **REQ-1**: Each parcel of a shipment MUST have the fields `weight` and `barcode`.
        - **REQ-2**: A legacy order with a `barcode` field MUST be converted when it is read.
    """
    code = """
        #[derive(Serialize, Deserialize)]
        pub struct ShipmentParcel {
            pub weight: u32,
            pub barcode: String,
        }

        #[derive(Deserialize)]
        struct LegacyOrder {
            barcode: Option<String>,
        }
    """
    swap = "    pub barcode", '    #[serde(rename = "label")]\n    pub barcode'
    assert bench.edit(spec, "src/wire.rs", code, *swap).blames(1)


@pytest.mark.parametrize(
    "spec",
    [
        "A track MUST be listed with its title and its length.",
        "The filter `-track:ID` MUST exclude the track with that ID.",
    ],
)
def test_a_deleted_branch_with_a_word_in_common_is_not_the_requirements_check(bench, spec):
    gone = """\
      const trackRow = document.querySelector(".track-row");
      const scrollPane = trackRow?.closest(".pane");
      if (trackRow && scrollPane instanceof HTMLElement) {
        const offset = trackRow.offsetTop - scrollPane.offsetTop;
        scrollPane.scrollTop = offset;
        scrollPane.classList.add("settled");
        remember(offset);
      }
"""
    code = f"    export function reveal(id: string) {{\n      select(id);\n{gone}    }}\n"
    files = {"src/player.ts": code}
    assert bench.change(spec, files, {"src/player.ts": code.replace(gone, "")}).passes()


def test_a_function_that_was_rewritten_was_not_deleted(bench):
    spec = "- **REQ-1**: Inbox polling. Polling the inbox MUST yield one queued letter at a time.\n"
    old = """
        class Inbox:
            def poll(self):
                self.ready.wait()
                self.lock.acquire()
                self.polls += 1
                if self.inbox_polling_paused:
                    letter = self.queued.popleft()
                    self.yielded.append(letter)
                    return letter
                self.lock.release()
                self.ready.clear()
                return None
    """
    new = """
        class Inbox:
            def poll(self):
                self.ready.wait()
                with self.state as inbox:
                    letter = inbox.queued.popleft()
                    inbox.yielded.append(letter)
                    inbox.paused = not inbox.queued
                self.lock.acquire()
                self.polls += 1
                self.lock.release()
                self.ready.clear()
                return letter
    """
    assert bench.change(spec, {"src/inbox.py": old}, {"src/inbox.py": new}).passes()


def test_a_field_of_the_same_name_keeps_its_requirement_met(bench):
    spec = """
        - **REQ-1**: Each parcel of a shipment MUST have the fields `weight_g` and `bar_code`.
        - **REQ-2**: A legacy shipment with a `bar_code` field MUST be converted when it is read.
    """
    code = """
        pub struct ShipmentParcel {
            pub weight_g: u32,
            pub bar_code: String,
        }

        struct LegacyShipment {
            bar_code: Option<String>,
        }
    """
    swap = "    pub bar_code", '    #[serde(rename = "label")]\n    pub bar_code'
    assert bench.edit(spec, "src/wire.rs", code, *swap).blamed == [1]


@pytest.mark.parametrize(
    "spec",
    [
        "The exporter MUST define a simple `PlainCodec` class for tables.",
        "### REQ-1: Codecs\n\nIt MUST expose `ZipCodec` (small) and\n`PlainCodec` (fast).\n",
    ],
)
def test_a_changed_use_leaves_a_name_on_offer(bench, spec):
    code = EXPORT.replace("codec.dump()", "codec.dump()  # a simple table, exported fast")
    change = {"src/export.py": code.replace("Plain", "Csv"), "src/more.py": "more()\n" * 20}
    assert bench.change(spec, {"src/export.py": code, "src/codecs.py": CODECS}, change).is_quiet()


def test_a_value_may_move_into_the_constant_that_its_line_now_names(bench):
    spec = "A new review MUST use the model `fast-coder-2`."
    before = {"review.ts": "export const review = {\n  model: 'fast-coder-2',\n};\n"}
    after = {
        "review.ts": "export const review = {\n  model: MODELS.FAST,\n};\n",
        "models.ts": "export const MODELS = {\n  FAST: 'fast-coder-2',\n};\n" + "more();\n" * 20,
    }
    assert bench.change(spec, before, after).is_quiet()


def test_an_edited_script_keeps_the_names_that_it_still_uses(bench):
    spec = "The wrapper MUST source `$post_cmd` when it ends."
    code = 'const WRAPPER: &str = r#"ez() {\n  post_cmd=$(mktemp)\n  ez "$@" "$post_cmd"\n}"#;\n'
    longer = '"$@" ' + " ".join(f'"$extra{number}"' for number in range(50))
    assert bench.edit(spec, "a.rs", code, '"$@"', longer).is_quiet()
    assert bench.edit(spec, "a.rs", code, "post_cmd", "after").blames(1)


SAMPLE = "signer serve --module /usr/lib/x86_64-linux-gnu/pkcs11/opensc-pkcs11-module.so --key ca-1"
SIGNER = "struct SignArgs {\n    #[arg(long)]\n    key: String,\n}\n"


@pytest.mark.parametrize("others", [0, 2 * MAX_PARSED])
@pytest.mark.parametrize(
    "text",
    [SAMPLE, "должна совпадать с флагом --key агента"],
)
def test_a_flag_outlives_a_text_that_quoted_it(bench, text, others):
    spec = "The signer MUST serve with the identifier that is given by `--key`."
    files = {f"app/page{number}.ts": "export const monkey = 1;\n" for number in range(others)}
    page = f'export const HINT = "{text}";\n' + "draw();\n" * 20
    files |= {"app/help.ts": page, "src/signer.rs": SIGNER}
    assert bench.change(spec, files, {"app/help.ts": None}).is_quiet()


@pytest.mark.parametrize(
    ("path", "text"),
    [("farm.toml", '[[worker]]\nname = "alice"\n'), ("farm.yaml", "worker:\n  name: alice\n")],
)
def test_what_a_scenario_repeats_from_its_set_up_is_a_sample(bench, path, text):
    spec = """
        ### REQ-1: Listing

        It MUST list each worker.

        #### Scenario: One worker

        - **WHEN** the user adds a worker `alice`
        - **THEN** the list shows the worker `alice`
    """
    assert bench.edit(spec, path, text, "alice", "bob").passes()


def test_a_workflow_may_do_what_a_deleted_script_did(bench):
    workflow = "steps:\n  - run: |\n      sha256sum till-* > SHA256SUMS\n      cat SHA256SUMS\n"
    before = {"build.sh": "shasum dist/* > SHA256SUMS\n", ".github/workflows/release.yml": workflow}
    spec = "A release MUST come with `SHA256SUMS`."
    assert bench.change(spec, before, {"build.sh": None}).is_quiet()
    assert bench.change(spec, before, dict.fromkeys(before)).blames(1)


def test_an_old_default_may_stay_a_choice(bench):
    spec = "Pulling MUST be enabled by default. With `pull_enabled=false` it MUST do nothing."
    code = "class Settings:\n    pull_enabled: bool = Field(default=False)\n"
    assert bench.edit(spec, "config.py", code, "False", "True").is_quiet()


def test_a_field_outlives_the_constructor_that_set_it(bench):
    field = "    private String passwordHash;\n"
    setting = "\n    User(String hash) {\n        this.passwordHash = hash;\n    }\n"
    code, spec = f"class User {{\n{field}{setting}}}\n", "A user MUST have a `passwordHash`."
    assert bench.edit(spec, "User.java", code, setting, "").is_quiet()
    assert bench.edit(spec, "User.java", code, field + setting, "").blocking
