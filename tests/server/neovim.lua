-- Types a slip into the open file, mends it by the quick fix, and writes down what it saw.
local seen = {}

local function wait_for(count)
  assert(vim.wait(100000, function() return #vim.diagnostic.get(0) == count end, 20), "timed out")
end

local function ask(method, parameters)
  parameters.textDocument = vim.lsp.util.make_text_document_params()
  local _, answer = next(vim.lsp.buf_request_sync(0, method, parameters, 100000))
  return answer.result
end

local function main()
  -- Before 0.11, Neovim has no vim.lsp.config, with which the manual sets it up.
  if vim.lsp.config then
    dofile("setup.lua")
  else
    vim.lsp.buf_attach_client(0, vim.lsp.start_client({ cmd = { "symderive", "server" } }))
  end
  vim.cmd("doautocmd FileType")
  wait_for(1)
  vim.api.nvim_buf_set_lines(0, -1, -1, false, { "", "😀é, so $$(AB)^T = A^T B^T$$" })
  wait_for(2)
  local slip = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1]
  seen.message = slip.message
  seen.marked = vim.api.nvim_buf_get_text(0, slip.lnum, slip.col, slip.end_lnum, slip.end_col, {})
  local start = { line = slip.lnum, character = 0 }
  local fix = ask("textDocument/codeAction", {
    range = { start = start, ["end"] = start },
    context = { diagnostics = {} },
  })[1]
  seen.hover = ask("textDocument/hover", { position = { line = 0, character = 5 } }).contents.value
  local client = (vim.lsp.get_clients or vim.lsp.get_active_clients)()[1]
  vim.lsp.util.apply_workspace_edit(fix.edit, client.offset_encoding)
  wait_for(1)
  seen.mended = vim.fn.getline("$")
end

seen.error = select(2, pcall(main))
vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
vim.cmd("quitall!")
