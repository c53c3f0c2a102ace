// Starts `symtrail lsp` for the files of the workspace.

import { window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node.js";

/** @param {import("vscode").ExtensionContext} context */
export async function activate(context) {
  const command = workspace.getConfiguration("symtrail").get("path", "symtrail");
  const client = new LanguageClient("symtrail", { command, args: ["lsp"] }, { documentSelector: [{ scheme: "file" }] });
  context.subscriptions.push(client);
  await client.start().catch((error) => {
    window.showErrorMessage(`Cannot run "${command} lsp". Install symtrail, or set symtrail.path. ${error}`);
  });
}
