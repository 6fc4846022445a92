-- Drives `sharpsight lsp` from a real Neovim, in a copy of examples/shop:
--
--     nvim --headless --clean -l neovim.lua BINARY

vim.lsp.config('sharpsight', { cmd = { arg[1], 'lsp' }, filetypes = { 'cs' }, root_dir = vim.fn.getcwd() })
vim.lsp.enable('sharpsight')

---@param what string
---@param holds fun(): boolean
local function await(what, holds)
  assert(vim.wait(30000, holds, 20), 'Neovim did not get ' .. what)
  io.write(what, ': ok\n')
end

--- Puts the cursor on the first match of a pattern.
---@param pattern string
local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, 'the buffer has no ' .. pattern)
end

---@param text string
---@return boolean
local function buffer_has(text)
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n'):find(text, 1, true) ~= nil
end

---@return string
local function errors()
  local found = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
  return table.concat(vim.tbl_map(function(it)
    return it.code
  end, found), ' ')
end

vim.cmd.edit('tests/Shop.Tests/CartTests.cs')
await('a client', function()
  return #vim.lsp.get_clients({ bufnr = 0 }) == 1
end)

go_to([[cart\.\zsRemove]])
vim.lsp.buf.definition()
await('the definition', function()
  return vim.fn.expand('%:t') == 'Cart.cs' and vim.fn.expand('<cword>') == 'Remove'
end)

vim.lsp.buf.references(nil, {
  on_list = function(list)
    vim.fn.setqflist(list.items)
  end,
})
await('the references', function()
  return #vim.fn.getqflist() == 2
end)

vim.lsp.buf.rename('Drop')
await('a rename', function()
  local test = vim.api.nvim_buf_get_lines(vim.fn.bufnr('CartTests.cs'), 0, -1, true)
  return buffer_has(' Drop(') and table.concat(test):find('cart.Drop(', 1, true) ~= nil
end)

-- Nothing is saved, so all that follows rests on the buffers.
vim.fn.append(vim.fn.line('$') - 1, '    public object Text() => new StringBuilder();')
await('diagnostics, each once', function()
  return errors() == 'CS0246'
end)

go_to('StringBuilder')
vim.lsp.buf.code_action({ context = { only = { 'quickfix' } }, apply = true })
await('a code action', function()
  return buffer_has('using System.Text;') and errors() == ''
end)

vim.cmd([[%s/new StringBuilder()/new StringBuilder()./]])
go_to([[StringBuilder()\.\zs;]])
local position = vim.lsp.util.make_position_params(0, 'utf-16')
local _, answer = next(vim.lsp.buf_request_sync(0, 'textDocument/completion', position, 30000))
await('completion', function()
  return vim.iter(answer.result.items):any(function(it)
    return it.label == 'AppendLine'
  end)
end)
