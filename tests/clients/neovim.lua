-- Presses the default keys, and prints where they lead. tests/product/neovim.rs makes the tree.

local function wait(is_done)
  assert(vim.wait(60000, is_done, 10), "waited in vain")
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "mtx", false)
end

local function say(what, value)
  io.stdout:write(what, " ", tostring(value), "\n")
end

local function here()
  return vim.fn.expand("%:t") .. ":" .. vim.fn.line(".")
end

local function go_to_call()
  vim.cmd.edit("my cook.c")
  wait(function()
    return vim.bo.tagfunc ~= ""
  end)
  vim.fn.search("return \\zsboil")
end

go_to_call()
-- The tag key waits only a second, which a busy machine may need for the first index.
wait(function()
  local params = vim.lsp.util.make_position_params(0, "utf-8")
  local _, reply = next(vim.lsp.buf_request_sync(0, "textDocument/definition", params, 60000))
  return #reply.result > 0
end)
press("<C-]>")
say("definition", here())

go_to_call()
press("K")
wait(function()
  return vim.b.lsp_floating_preview ~= nil
end)
local card = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, -1, false)
say("hover", vim.list_contains(card, "Heats the water."))

press("grr")
wait(function()
  return #vim.fn.getqflist() > 0
end)
say("references", #vim.fn.getqflist())
vim.cmd.cclose()

go_to_call()
press("Oint stir(void) { return 2; }<Esc>Goint mix(void) { return stir(); }<Esc>Fs")
press("<C-]>")
say("unsaved", here())

vim.cmd("edit! | silent grep! -w cook")
local found = vim.fn.getqflist()[1]
say("grep", vim.fn.bufname(found.bufnr) .. ":" .. found.lnum)
