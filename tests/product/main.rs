//! The real binary, run on scratch trees.

mod absence;
mod access;
mod across_projects;
mod adopted;
mod browser;
mod clang;
mod clones;
mod closed_folders;
#[cfg(unix)]
mod cluster;
mod commit_search;
mod config_text;
#[cfg(target_os = "linux")]
mod crashes;
#[cfg(unix)]
mod ctags;
#[cfg(target_os = "linux")]
mod daemon;
mod damage;
mod embedded;
mod encodings;
mod faults;
mod file_page;
mod files;
mod first_rows;
mod folders;
mod formats;
mod git;
mod grep;
mod harness;
mod history;
mod ignore_rules;
#[cfg(target_os = "linux")]
mod limits;
mod llvm;
#[cfg(target_os = "linux")]
mod local_accounts;
mod lsp;
mod lsp_editor;
mod mcp;
mod mcp_session;
mod named_paths;
mod navigation;
mod neovim;
mod openapi;
mod opengrok;
mod operations;
#[cfg(unix)]
mod other_systems;
mod packages;
mod pasting;
mod pictures;
mod private_commits;
mod projects;
mod reload;
#[cfg(unix)]
mod remotes;
#[cfg(unix)]
mod repo_tool;
mod results;
mod revisions;
#[cfg(unix)]
mod ripgrep;
mod scip;
mod search;
mod sign_on;
mod site;
mod suggestions;
mod targets;
mod team_server;
#[cfg(unix)]
mod trails;
mod validators;
mod watching;
