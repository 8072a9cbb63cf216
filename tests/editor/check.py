#!/usr/bin/env python3
"""Asks a real rust-analyzer about the same code with and without the macros, and compares its answers.

Usage: tests/editor/check.py [RUST_ANALYZER]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

PRELUDE = """\
use reattempt::{retry, retrying};
pub struct Client { pub host: u8, pub log: std::cell::RefCell<Vec<u8>> }
pub struct Error { pub status: u16 }
impl Client {
    /// Sends it.
    pub fn send(&self) -> Result<u32, Error> { Ok(1) }
}
/// Looks it up.
pub fn lookup(_: &Client) -> Result<u32, Error> { Ok(1) }
pub fn test<T>(_: T, _: impl Fn(&Error) -> bool) {}
"""

SIGNATURE = "fn get(client: &Client) -> Result<u32, Error>"
BOXED = "fn get(client: &Client) -> std::pin::Pin<Box<dyn Future<Output = Result<u32, Error>> + '_>>"

# Each form, and the same code without the macro.
FORMS = {
    "function": (f"#[retry] {SIGNATURE} {{ @ }}", f"{SIGNATURE} {{ @ }}"),
    "async function": (f'#[retry(timeout = "1s", on_timeout = |_| todo!())] async {SIGNATURE} {{ @ }}', f"async {SIGNATURE} {{ @ }}"),
    "returned future": (f"#[retry] {BOXED} {{ Box::pin(async move {{ @ }}) }}", f"{BOXED} {{ Box::pin(async move {{ @ }}) }}"),
    "block": (f"#[retry(max_attempts = 2)] impl Client {{ #[retry] {SIGNATURE} {{ @ }} }}", f"impl Client {{ {SIGNATURE} {{ @ }} }}"),
    "expression": (f"{SIGNATURE} {{ retrying!(max_attempts = 2, || {{ @ }}) }}", f"{SIGNATURE} {{ (|| {{ @ }})() }}"),
    "async expression": (f"async {SIGNATURE} {{ retrying!(async || {{ @ }}).await }}", f"async {SIGNATURE} {{ async {{ @ }}.await }}"),
    "async block": (f"async {SIGNATURE} {{ retrying!(|| async move {{ @ }}).await }}", f"async {SIGNATURE} {{ async move {{ @ }}.await }}"),
}
SHORT_FORMS = {"bare expression": (f"{SIGNATURE} {{ retrying!(|| @) }}", f"{SIGNATURE} {{ (|| @)() }}")}
OPTION_FORMS = {
    "option": (f"#[retry(when = |error| @, max_attempts = 2)] {SIGNATURE} {{ client.send() }}", f"{SIGNATURE} {{ test(0, |error| @); client.send() }}"),
    "option of an expression": (f"{SIGNATURE} {{ retrying!(when = |error| @, || client.send()) }}", f"{SIGNATURE} {{ test(0, |error| @); client.send() }}"),
}

# `$` is the cursor.
EXPRESSIONS = [
    ("definition", "look$up(client)"),
    ("hover", "look$up(client)"),
    ("definition", "cli$ent.send()"),
    ("definition", "client.se$nd()"),
    ("hover", "client.se$nd()"),
    ("completion", "client.se$nd()"),
    ("completion", "client.$"),
    ("hover", "cli$ent."),
    ("completion", "look$"),
]
STATEMENTS = [
    ("definition", "let first = look$up(client)?; Ok(first)"),
    ("hover", "let first = lookup(client)?; Ok(fir$st)"),
    ("completion", "let first = client.$; lookup(client)"),
    ("definition", "let first = client.; look$up(client)"),
    ("hover", "let first = ; look$up(client)"),
    # The state check parses these, or fails to.
    ("completion", "client.log.borrow_mut().push(1); let first = client.$; lookup(client)"),
    ("completion", "client.log.borrow_mut().pu$; lookup(client)"),
    ("definition", "client.log.borrow_mut().push(1); look$up(client)"),
]
CONDITIONS = [
    ("completion", "error.$"),
    ("completion", "error.sta$ > 1"),
    ("hover", "error.sta$tus > 1"),
    ("definition", "error.sta$tus > 1"),
]
OPTION_NAMES = [
    f"#[retry(max_a$)] {SIGNATURE} {{ client.send() }}",
    f'#[retry(fixed("1s"), max_a$ = 3)] {SIGNATURE} {{ client.send() }}',
    f"{SIGNATURE} {{ retrying!(max_a$, || client.send()) }}",
]


class Analyzer:
    def __init__(self, program, folder):
        self.process = subprocess.Popen([program], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.uri, self.last_id = (folder / "src/lib.rs").as_uri(), 0
        self.ask("initialize", {
            "rootUri": folder.as_uri(),
            "capabilities": {"experimental": {"serverStatusNotification": True}},
            "initializationOptions": {"checkOnSave": False, "cachePriming": {"enable": False}},
        })
        self.send(method="initialized", params={})
        while not self.receive().get("params", {}).get("quiescent"):
            pass
        document = {"uri": self.uri, "languageId": "rust", "version": 0, "text": ""}
        self.send(method="textDocument/didOpen", params={"textDocument": document})

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))

    def ask(self, method, params):
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        while (reply := self.receive()).get("id") != self.last_id or "method" in reply:
            pass
        is_stale = reply.get("error", {}).get("code") == -32801
        return self.ask(method, params) if is_stale else reply["result"]

    def answer(self, question, code):
        """What the editor would show at the cursor, without the positions that differ between forms."""
        lines = (PRELUDE + code.replace("$", "")).split("\n")
        self.send(method="textDocument/didChange", params={
            "textDocument": {"uri": self.uri, "version": self.last_id},
            "contentChanges": [{"text": "\n".join(lines)}],
        })
        position = {"line": len(lines) - 1, "character": code.index("$")}
        result = self.ask(f"textDocument/{question}", {"textDocument": {"uri": self.uri}, "position": position})
        if not result:
            return []
        if question == "hover":
            contents = result["contents"]
            return [contents["value"] if isinstance(contents, dict) else contents]
        if question == "completion":
            # Keywords and snippets depend on the syntax round the cursor.
            labels = {item["label"] for item in result["items"] if item.get("kind") not in (14, 15)}
            # rust-analyzer offers a macro's locals too, although hygiene hides them.
            return sorted(label for label in labels if not label.startswith("__"))

        def name(target):
            start, end = target["range"]["start"], target["range"]["end"]
            is_here = target["uri"] == self.uri
            return lines[start["line"]][start["character"]:end["character"]] if is_here else target["uri"]

        return [name(target) for target in result]


def differences(analyzer):
    for forms, probes in [(FORMS, EXPRESSIONS + STATEMENTS), (SHORT_FORMS, EXPRESSIONS), (OPTION_FORMS, CONDITIONS)]:
        for form, pair in forms.items():
            for question, code in probes:
                retried, plain = (analyzer.answer(question, text.replace("@", code)) for text in pair)
                if not plain:
                    yield f"{form}: no {question} at `{code}` even without the macro"
                elif retried != plain:
                    extra, missing = ([x for x in one if x not in other] for one, other in [(retried, plain), (plain, retried)])
                    yield f"{form}: {question} at `{code}` has {extra[:8]} and lacks {missing[:8]}"
    for code in OPTION_NAMES:
        offered = analyzer.answer("completion", code)
        if not any(label.startswith("max_attempts") for label in offered):
            yield f"the options are not offered at `{code}`, but {offered[:8]}"


with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch).resolve()
    (folder / "src").mkdir()
    (folder / "src/lib.rs").write_text(PRELUDE)
    (folder / "Cargo.toml").write_text(f"[package]\nname = 'app'\nedition = '2024'\n[dependencies]\nreattempt.path = '{ROOT}'\n")
    analyzer = Analyzer(sys.argv[1] if len(sys.argv) > 1 else "rust-analyzer", folder)
    try:
        found = list(differences(analyzer))
    finally:
        analyzer.process.kill()
print("\n".join(found) or "rust-analyzer gives the same answers with the macros as without")
sys.exit(bool(found))
