"""Runs real agents against a scripted model, each set up by `sharpsight setup` in an empty home.

    python agents.py BINARY REPOSITORY AGENT...

An agent with `+plugin` after its name gets the repository's plugin or extension instead.

The model breaks a caller in another project, and its next request must hold the error. Where the agent has a hook,
the same holds for an edit by `sed`, and the agent is sent back once when it stops.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from model import Call, Model

PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>{}
</Project>
"""
OLD, NEW = "    public void Add(int id) { }", "    public void Add(int id, int count) { }"
FILES = {
    "Shop.slnx": '<Solution><Project Path="Core/Core.csproj" /><Project Path="App/App.csproj" /></Solution>',
    "Core/Core.csproj": PROJECT.format(""),
    "App/App.csproj": PROJECT.format('<ItemGroup><ProjectReference Include="../Core/Core.csproj" /></ItemGroup>'),
    "Core/Cart.cs": f"public class Cart\n{{\n{OLD}\n    public void Clear() {{ }}\n}}\n",
    "App/Till.cs": "public class Till\n{\n    public void Scan(Cart c) => c.Add(7);\n"
    "    public void Reset(Cart c) => c.Clear();\n}\n",
    "App/Old.cs": "public class Old { public int Broken() => missingFromTheStart; }\n",
}
SED = "sed -i s/Clear/Empty/ Core/Cart.cs"
ERROR_OF_EDIT, ERROR_OF_SED = "App/Till.cs:3:35 error CS7036", "App/Till.cs:4:36 error CS1061"
OBJECTION = "your edits leave 2 new C# errors"


@dataclass
class Agent:
    """How to run one client. `{url}` stands for the model's address."""

    command: list[str]
    # The calls up to the edit, given the path of the file.
    edit: Callable[[str], list[Call]]
    # An agent without a hook is not asked to notice the shell's edit.
    shell: Call | None
    environment: dict[str, str] = field(default_factory=dict)
    # What the client needs in its home to run without a login.
    home: dict[str, str] = field(default_factory=dict)


CODEX_CONFIG = """model = "gpt-5.5"
model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
"""
OPENCODE_PROVIDER = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "{url}/v1"}, "models": {"m": {}}}
GEMINI_SETTINGS = {"security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}}}
PATCH = f"*** Begin Patch\n*** Update File: Core/Cart.cs\n@@\n-{OLD}\n+{NEW}\n*** End Patch\n"

AGENTS = {
    "claude-code": Agent(
        ["claude", "-p", "hi", "--allowedTools", "Read,Edit,Bash"],
        lambda file: [
            Call("Read", {"file_path": file}),
            Call("Edit", {"file_path": file, "old_string": OLD, "new_string": NEW}),
        ],
        Call("Bash", {"command": SED}),
        {"ANTHROPIC_BASE_URL": "{url}", "ANTHROPIC_API_KEY": "none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
    ),
    "codex": Agent(
        ["codex", "exec", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access", "hi"],
        lambda _: [Call("apply_patch", PATCH)],
        Call("exec_command", {"cmd": SED}),
        home={".codex/config.toml": CODEX_CONFIG},
    ),
    "copilot": Agent(
        ["copilot", "-p", "hi", "--allow-all-tools"],
        lambda file: [Call("edit", {"path": file, "old_str": OLD, "new_str": NEW})],
        Call("bash", {"command": SED, "description": "Rename"}),
        {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": "{url}/v1", "COPILOT_MODEL": "m"},
    ),
    "gemini": Agent(
        ["gemini", "--model", "gemini-2.5-flash", "--yolo", "-p", "hi"],
        lambda file: [Call("replace", {"file_path": file, "instruction": "Add", "old_string": OLD, "new_string": NEW})],
        Call("run_shell_command", {"command": SED}),
        {"GOOGLE_GEMINI_BASE_URL": "{url}", "GEMINI_API_KEY": "none"},
        {".gemini/settings.json": json.dumps(GEMINI_SETTINGS)},
    ),
    "opencode": Agent(
        ["opencode", "run", "--model", "scripted/m", "hi"],
        lambda file: [
            Call("read", {"filePath": file}),
            Call("edit", {"filePath": file, "oldString": OLD, "newString": NEW}),
        ],
        None,
        {"OPENCODE_DISABLE_MODELS_FETCH": "true"},
        {".config/opencode/opencode.json": json.dumps({"provider": {"scripted": OPENCODE_PROVIDER}})},
    ),
}


PLUGINS = {
    "claude-code": [
        ["claude", "plugin", "marketplace", "add", "{repository}"],
        ["claude", "plugin", "install", "sharpsight@sharpsight"],
    ],
    "copilot": [
        ["copilot", "plugin", "marketplace", "add", "{repository}"],
        ["copilot", "plugin", "install", "sharpsight@sharpsight"],
    ],
    "gemini": [["gemini", "extensions", "link", "--consent", "{repository}"]],
}


def write(folder: Path, files: dict[str, str], url: str = "") -> None:
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text.replace("{url}", url))


def faults(requests: list[str], edit_turn: int, has_hook: bool) -> list[str]:
    """What is wrong with the requests that the model got. `edit_turn` is the one that it answered with the edit."""
    expected = [(edit_turn + 1, ERROR_OF_EDIT)]
    if has_hook:
        expected += [(edit_turn + 2, ERROR_OF_SED), (edit_turn + 3, OBJECTION)]
    found = []
    if len(requests) != expected[-1][0] + 1:
        found.append(f"the model got {len(requests)} requests, and not {expected[-1][0] + 1}")
    for turn, text in expected:
        first = next((index for index, request in enumerate(requests) if text in request), None)
        if first != turn:
            found.append(f"`{text}` first came in request {first}, and not in {turn}")
    if any("missingFromTheStart" in request for request in requests):
        found.append("the model was told of an error from before")
    return found


def check(case: str, binary: Path, repository: str, folder: Path) -> list[str]:
    name, _, as_plugin = case.partition("+")
    agent, work, home = AGENTS[name], folder / "work", folder / "home"
    edit = agent.edit(str(work / "Core/Cart.cs"))
    model = Model(edit + ([agent.shell] if agent.shell else []))
    write(work, FILES)
    write(home, agent.home, model.url)
    environment = {key: value.replace("{url}", model.url) for key, value in agent.environment.items()}
    environment |= {"HOME": str(home), "PATH": f"{binary.parent}{os.pathsep}{os.environ['PATH']}"}

    def run(*command: str) -> None:
        subprocess.run(command, cwd=work, env=environment, stdin=subprocess.DEVNULL, timeout=180, check=True)

    run("git", "init", "--quiet")
    run("git", "add", ".")
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "-m", "Start")
    for command in PLUGINS[name] if as_plugin else [["sharpsight", "setup", name, "--write"]]:
        run(*[word.replace("{repository}", repository) for word in command])
    run(*agent.command)
    model.server.shutdown()
    return faults(model.requests, len(edit) - 1, agent.shell is not None)


def main() -> int:
    has_failed = False
    for name in sys.argv[3:]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            found = check(name, Path(sys.argv[1]).resolve(), sys.argv[2], Path(folder))
        print(f"{name}: {'; '.join(found) or 'ok'}")
        has_failed |= bool(found)
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
