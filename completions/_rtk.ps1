
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'rtk' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'rtk'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'rtk' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('auto', 'auto', [CompletionResultType]::ParameterValue, 'Answer in one call, and do more only where that pays')
            [CompletionResult]::new('sequential', 'sequential', [CompletionResultType]::ParameterValue, 'Think in numbered steps that may revise earlier ones')
            [CompletionResult]::new('seq', 'seq', [CompletionResultType]::ParameterValue, 'Think in numbered steps that may revise earlier ones')
            [CompletionResult]::new('got', 'got', [CompletionResultType]::ParameterValue, 'Search a graph of branching and merging thoughts')
            [CompletionResult]::new('reflexion', 'reflexion', [CompletionResultType]::ParameterValue, 'Attempt, judge, learn a lesson and try again')
            [CompletionResult]::new('dialectic', 'dialectic', [CompletionResultType]::ParameterValue, 'Debate by thesis, antithesis and synthesis')
            [CompletionResult]::new('vote', 'vote', [CompletionResultType]::ParameterValue, 'Sample until the answers agree, or one passes the check')
            [CompletionResult]::new('ask', 'ask', [CompletionResultType]::ParameterValue, 'Make one plain call')
            [CompletionResult]::new('direct', 'direct', [CompletionResultType]::ParameterValue, 'Make one plain call')
            [CompletionResult]::new('fix', 'fix', [CompletionResultType]::ParameterValue, 'Change a copy of this project until a check passes')
            [CompletionResult]::new('improve', 'improve', [CompletionResultType]::ParameterValue, 'Change a copy of this project until a number is really better')
            [CompletionResult]::new('review', 'review', [CompletionResultType]::ParameterValue, 'Find a change''s faults, each at its line, and pass or fail it')
            [CompletionResult]::new('verify', 'verify', [CompletionResultType]::ParameterValue, 'Show what the tests prove about a change, with no model')
            [CompletionResult]::new('chat', 'chat', [CompletionResultType]::ParameterValue, 'Hold a conversation, in which any strategy can take a turn')
            [CompletionResult]::new('think', 'think', [CompletionResultType]::ParameterValue, 'Append a thought to a lasting log; no model is called')
            [CompletionResult]::new('forge', 'forge', [CompletionResultType]::ParameterValue, 'Hold yourself, an agent or a model to a sequence of steps')
            [CompletionResult]::new('sop', 'sop', [CompletionResultType]::ParameterValue, 'Keep a library of standard operating procedures')
            [CompletionResult]::new('hook', 'hook', [CompletionResultType]::ParameterValue, 'Keep an agent from stopping while its work fails')
            [CompletionResult]::new('runs', 'runs', [CompletionResultType]::ParameterValue, 'List, show, resume, apply and delete stored runs')
            [CompletionResult]::new('usage', 'usage', [CompletionResultType]::ParameterValue, 'Show the calls, tokens and dollars that you have spent')
            [CompletionResult]::new('setup', 'setup', [CompletionResultType]::ParameterValue, 'Connect a provider: its key, its model and a test')
            [CompletionResult]::new('providers', 'providers', [CompletionResultType]::ParameterValue, 'Show the providers and their record, or test one')
            [CompletionResult]::new('memory', 'memory', [CompletionResultType]::ParameterValue, 'Look at and prune the lessons that reflexion keeps')
            [CompletionResult]::new('eval', 'eval', [CompletionResultType]::ParameterValue, 'Measure whether a strategy earns its calls, on your own tasks')
            [CompletionResult]::new('batch', 'batch', [CompletionResultType]::ParameterValue, 'Ask about each row of a table, and add the answers to it')
            [CompletionResult]::new('tool', 'tool', [CompletionResultType]::ParameterValue, 'Run one of the model''s tools by hand, or list them')
            [CompletionResult]::new('config', 'config', [CompletionResultType]::ParameterValue, 'Show and change the settings')
            [CompletionResult]::new('import', 'import', [CompletionResultType]::ParameterValue, 'Bring in the data of the tools that rtk replaces')
            [CompletionResult]::new('serve', 'serve', [CompletionResultType]::ParameterValue, 'Serve the same tools over MCP')
            [CompletionResult]::new('mcp-config', 'mcp-config', [CompletionResultType]::ParameterValue, 'Add rtk to an editor or agent, or print the entry that does')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print a shell''s completion script')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;auto' {
            [CompletionResult]::new('--max-samples', '--max-samples', [CompletionResultType]::ParameterName, 'Most answers and programs [default: 8]')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--tools', '--tools', [CompletionResultType]::ParameterName, 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch')
            [CompletionResult]::new('--max-tool-calls', '--max-tool-calls', [CompletionResultType]::ParameterName, 'Most tool calls [default: 10]')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that reads an answer and exits 0 if it is right; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Answer in JSON, by a schema''s file or fields such as ''name, age int''')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--continue', '--continue', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--replay', '--replay', [CompletionResultType]::ParameterName, 'Take every reply from a recording, with no key and no network')
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Write the run to a file that --replay can run again')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--quick-select', '--quick-select', [CompletionResultType]::ParameterName, 'Take the first answer, without a program to compare it with')
            [CompletionResult]::new('--split', '--split', [CompletionResultType]::ParameterName, 'Read context that is too long for the model in parts')
            [CompletionResult]::new('--no-tools', '--no-tools', [CompletionResultType]::ParameterName, 'Use no tools')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--verdict', '--verdict', [CompletionResultType]::ParameterName, 'End with pass or fail, and findings')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Exit 1 when the answer is unsettled')
            [CompletionResult]::new('--no-stdin', '--no-stdin', [CompletionResultType]::ParameterName, 'Do not read piped input as context')
            [CompletionResult]::new('--no-save', '--no-save', [CompletionResultType]::ParameterName, 'Keep the run out of the store and the memory')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;sequential' {
            [CompletionResult]::new('--max-thoughts', '--max-thoughts', [CompletionResultType]::ParameterName, 'Most thoughts [default: 10]')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--tools', '--tools', [CompletionResultType]::ParameterName, 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch')
            [CompletionResult]::new('--max-tool-calls', '--max-tool-calls', [CompletionResultType]::ParameterName, 'Most tool calls [default: 10]')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that reads an answer and exits 0 if it is right; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Answer in JSON, by a schema''s file or fields such as ''name, age int''')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--continue', '--continue', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--replay', '--replay', [CompletionResultType]::ParameterName, 'Take every reply from a recording, with no key and no network')
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Write the run to a file that --replay can run again')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--split', '--split', [CompletionResultType]::ParameterName, 'Read context that is too long for the model in parts')
            [CompletionResult]::new('--no-tools', '--no-tools', [CompletionResultType]::ParameterName, 'Use no tools')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--verdict', '--verdict', [CompletionResultType]::ParameterName, 'End with pass or fail, and findings')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Exit 1 when the answer is unsettled')
            [CompletionResult]::new('--no-stdin', '--no-stdin', [CompletionResultType]::ParameterName, 'Do not read piped input as context')
            [CompletionResult]::new('--no-save', '--no-save', [CompletionResultType]::ParameterName, 'Keep the run out of the store and the memory')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;seq' {
            [CompletionResult]::new('--max-thoughts', '--max-thoughts', [CompletionResultType]::ParameterName, 'Most thoughts [default: 10]')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--tools', '--tools', [CompletionResultType]::ParameterName, 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch')
            [CompletionResult]::new('--max-tool-calls', '--max-tool-calls', [CompletionResultType]::ParameterName, 'Most tool calls [default: 10]')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that reads an answer and exits 0 if it is right; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Answer in JSON, by a schema''s file or fields such as ''name, age int''')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--continue', '--continue', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--replay', '--replay', [CompletionResultType]::ParameterName, 'Take every reply from a recording, with no key and no network')
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Write the run to a file that --replay can run again')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--split', '--split', [CompletionResultType]::ParameterName, 'Read context that is too long for the model in parts')
            [CompletionResult]::new('--no-tools', '--no-tools', [CompletionResultType]::ParameterName, 'Use no tools')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--verdict', '--verdict', [CompletionResultType]::ParameterName, 'End with pass or fail, and findings')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Exit 1 when the answer is unsettled')
            [CompletionResult]::new('--no-stdin', '--no-stdin', [CompletionResultType]::ParameterName, 'Do not read piped input as context')
            [CompletionResult]::new('--no-save', '--no-save', [CompletionResultType]::ParameterName, 'Keep the run out of the store and the memory')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;got' {
            [CompletionResult]::new('--branching-factor', '--branching-factor', [CompletionResultType]::ParameterName, 'Thoughts that each expansion proposes [default: 3]')
            [CompletionResult]::new('--max-nodes', '--max-nodes', [CompletionResultType]::ParameterName, 'Most nodes, counting the root and merged thoughts [default: 30]')
            [CompletionResult]::new('--max-depth', '--max-depth', [CompletionResultType]::ParameterName, 'Most steps in one path [default: 8]')
            [CompletionResult]::new('--merge-threshold', '--merge-threshold', [CompletionResultType]::ParameterName, 'How alike two thoughts must be to merge [default: 0.7]')
            [CompletionResult]::new('--confidence-target', '--confidence-target', [CompletionResultType]::ParameterName, 'The score at which an answer ends the search, when there is no check [default: 0.85]')
            [CompletionResult]::new('--batch-size', '--batch-size', [CompletionResultType]::ParameterName, 'Most nodes expanded at once [default: 8]')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--tools', '--tools', [CompletionResultType]::ParameterName, 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch')
            [CompletionResult]::new('--max-tool-calls', '--max-tool-calls', [CompletionResultType]::ParameterName, 'Most tool calls [default: 10]')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that reads an answer and exits 0 if it is right; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Answer in JSON, by a schema''s file or fields such as ''name, age int''')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--continue', '--continue', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--replay', '--replay', [CompletionResultType]::ParameterName, 'Take every reply from a recording, with no key and no network')
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Write the run to a file that --replay can run again')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--no-merging', '--no-merging', [CompletionResultType]::ParameterName, 'Do not merge thoughts that arrive at the same point')
            [CompletionResult]::new('--split', '--split', [CompletionResultType]::ParameterName, 'Read context that is too long for the model in parts')
            [CompletionResult]::new('--no-tools', '--no-tools', [CompletionResultType]::ParameterName, 'Use no tools')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--verdict', '--verdict', [CompletionResultType]::ParameterName, 'End with pass or fail, and findings')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Exit 1 when the answer is unsettled')
            [CompletionResult]::new('--no-stdin', '--no-stdin', [CompletionResultType]::ParameterName, 'Do not read piped input as context')
            [CompletionResult]::new('--no-save', '--no-save', [CompletionResultType]::ParameterName, 'Keep the run out of the store and the memory')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;reflexion' {
            [CompletionResult]::new('--max-attempts', '--max-attempts', [CompletionResultType]::ParameterName, 'Most attempts [default: 3]')
            [CompletionResult]::new('--confidence-target', '--confidence-target', [CompletionResultType]::ParameterName, 'The score at which an attempt is accepted, when there is no check [default: 0.8]')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--tools', '--tools', [CompletionResultType]::ParameterName, 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch')
            [CompletionResult]::new('--max-tool-calls', '--max-tool-calls', [CompletionResultType]::ParameterName, 'Most tool calls in each attempt [default: 5]')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that reads an answer and exits 0 if it is right; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--minimize', '--minimize', [CompletionResultType]::ParameterName, 'A command whose last printed number is to be made lower; it runs in the copy, or reads the answer')
            [CompletionResult]::new('--maximize', '--maximize', [CompletionResultType]::ParameterName, 'The same, for a number that is to be made higher')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Answer in JSON, by a schema''s file or fields such as ''name, age int''')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--continue', '--continue', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--replay', '--replay', [CompletionResultType]::ParameterName, 'Take every reply from a recording, with no key and no network')
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Write the run to a file that --replay can run again')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--no-memory', '--no-memory', [CompletionResultType]::ParameterName, 'Do not recall lessons from similar past problems')
            [CompletionResult]::new('--split', '--split', [CompletionResultType]::ParameterName, 'Read context that is too long for the model in parts')
            [CompletionResult]::new('--no-tools', '--no-tools', [CompletionResultType]::ParameterName, 'Use no tools')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--verdict', '--verdict', [CompletionResultType]::ParameterName, 'End with pass or fail, and findings')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Exit 1 when the answer is unsettled')
            [CompletionResult]::new('--no-stdin', '--no-stdin', [CompletionResultType]::ParameterName, 'Do not read piped input as context')
            [CompletionResult]::new('--no-save', '--no-save', [CompletionResultType]::ParameterName, 'Keep the run out of the store and the memory')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;dialectic' {
            [CompletionResult]::new('--max-rounds', '--max-rounds', [CompletionResultType]::ParameterName, 'Most rounds [default: 5]')
            [CompletionResult]::new('--confidence-target', '--confidence-target', [CompletionResultType]::ParameterName, 'The score at which a synthesis is accepted [default: 0.85]')
            [CompletionResult]::new('--thesis-model', '--thesis-model', [CompletionResultType]::ParameterName, 'Model for the thesis')
            [CompletionResult]::new('--antithesis-model', '--antithesis-model', [CompletionResultType]::ParameterName, 'Model for the antithesis')
            [CompletionResult]::new('--synthesis-model', '--synthesis-model', [CompletionResultType]::ParameterName, 'Model for the synthesis')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--tools', '--tools', [CompletionResultType]::ParameterName, 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch')
            [CompletionResult]::new('--max-tool-calls', '--max-tool-calls', [CompletionResultType]::ParameterName, 'Most tool calls [default: 10]')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that reads an answer and exits 0 if it is right; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Answer in JSON, by a schema''s file or fields such as ''name, age int''')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--continue', '--continue', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--replay', '--replay', [CompletionResultType]::ParameterName, 'Take every reply from a recording, with no key and no network')
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Write the run to a file that --replay can run again')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--fast-mode', '--fast-mode', [CompletionResultType]::ParameterName, 'Argue all three sides in one call, without critiques')
            [CompletionResult]::new('--split', '--split', [CompletionResultType]::ParameterName, 'Read context that is too long for the model in parts')
            [CompletionResult]::new('--no-tools', '--no-tools', [CompletionResultType]::ParameterName, 'Use no tools')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--verdict', '--verdict', [CompletionResultType]::ParameterName, 'End with pass or fail, and findings')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Exit 1 when the answer is unsettled')
            [CompletionResult]::new('--no-stdin', '--no-stdin', [CompletionResultType]::ParameterName, 'Do not read piped input as context')
            [CompletionResult]::new('--no-save', '--no-save', [CompletionResultType]::ParameterName, 'Keep the run out of the store and the memory')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;vote' {
            [CompletionResult]::new('--max-samples', '--max-samples', [CompletionResultType]::ParameterName, 'Most samples [default: 15]')
            [CompletionResult]::new('--confidence-target', '--confidence-target', [CompletionResultType]::ParameterName, 'How sure the lead must be before sampling stops [default: 0.8]')
            [CompletionResult]::new('--batch-size', '--batch-size', [CompletionResultType]::ParameterName, 'Most samples drawn at once [default: 4]')
            [CompletionResult]::new('--models', '--models', [CompletionResultType]::ParameterName, 'Take turns among these: MODEL, PROVIDER or PROVIDER:MODEL')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--tools', '--tools', [CompletionResultType]::ParameterName, 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch')
            [CompletionResult]::new('--max-tool-calls', '--max-tool-calls', [CompletionResultType]::ParameterName, 'Most tool calls in each sample [default: 5]')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that reads an answer and exits 0 if it is right; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--minimize', '--minimize', [CompletionResultType]::ParameterName, 'A command whose last printed number is to be made lower; it runs in the copy, or reads the answer')
            [CompletionResult]::new('--maximize', '--maximize', [CompletionResultType]::ParameterName, 'The same, for a number that is to be made higher')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Answer in JSON, by a schema''s file or fields such as ''name, age int''')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--continue', '--continue', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--replay', '--replay', [CompletionResultType]::ParameterName, 'Take every reply from a recording, with no key and no network')
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Write the run to a file that --replay can run again')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--split', '--split', [CompletionResultType]::ParameterName, 'Read context that is too long for the model in parts')
            [CompletionResult]::new('--no-tools', '--no-tools', [CompletionResultType]::ParameterName, 'Use no tools')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--verdict', '--verdict', [CompletionResultType]::ParameterName, 'End with pass or fail, and findings')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Exit 1 when the answer is unsettled')
            [CompletionResult]::new('--no-stdin', '--no-stdin', [CompletionResultType]::ParameterName, 'Do not read piped input as context')
            [CompletionResult]::new('--no-save', '--no-save', [CompletionResultType]::ParameterName, 'Keep the run out of the store and the memory')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;ask' {
            [CompletionResult]::new('--models', '--models', [CompletionResultType]::ParameterName, 'Put it to each of these, side by side: MODEL, PROVIDER or PROVIDER:MODEL')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--tools', '--tools', [CompletionResultType]::ParameterName, 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch')
            [CompletionResult]::new('--max-tool-calls', '--max-tool-calls', [CompletionResultType]::ParameterName, 'Most tool calls [default: 10]')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that reads an answer and exits 0 if it is right; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Answer in JSON, by a schema''s file or fields such as ''name, age int''')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--continue', '--continue', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--replay', '--replay', [CompletionResultType]::ParameterName, 'Take every reply from a recording, with no key and no network')
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Write the run to a file that --replay can run again')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--split', '--split', [CompletionResultType]::ParameterName, 'Read context that is too long for the model in parts')
            [CompletionResult]::new('--no-tools', '--no-tools', [CompletionResultType]::ParameterName, 'Use no tools')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--verdict', '--verdict', [CompletionResultType]::ParameterName, 'End with pass or fail, and findings')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Exit 1 when the answer is unsettled')
            [CompletionResult]::new('--no-stdin', '--no-stdin', [CompletionResultType]::ParameterName, 'Do not read piped input as context')
            [CompletionResult]::new('--no-save', '--no-save', [CompletionResultType]::ParameterName, 'Keep the run out of the store and the memory')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;direct' {
            [CompletionResult]::new('--models', '--models', [CompletionResultType]::ParameterName, 'Put it to each of these, side by side: MODEL, PROVIDER or PROVIDER:MODEL')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--tools', '--tools', [CompletionResultType]::ParameterName, 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch')
            [CompletionResult]::new('--max-tool-calls', '--max-tool-calls', [CompletionResultType]::ParameterName, 'Most tool calls [default: 10]')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that reads an answer and exits 0 if it is right; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Answer in JSON, by a schema''s file or fields such as ''name, age int''')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--continue', '--continue', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--replay', '--replay', [CompletionResultType]::ParameterName, 'Take every reply from a recording, with no key and no network')
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Write the run to a file that --replay can run again')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--split', '--split', [CompletionResultType]::ParameterName, 'Read context that is too long for the model in parts')
            [CompletionResult]::new('--no-tools', '--no-tools', [CompletionResultType]::ParameterName, 'Use no tools')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--verdict', '--verdict', [CompletionResultType]::ParameterName, 'End with pass or fail, and findings')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Exit 1 when the answer is unsettled')
            [CompletionResult]::new('--no-stdin', '--no-stdin', [CompletionResultType]::ParameterName, 'Do not read piped input as context')
            [CompletionResult]::new('--no-save', '--no-save', [CompletionResultType]::ParameterName, 'Keep the run out of the store and the memory')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;fix' {
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that exits 0 when all is well; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--report', '--report', [CompletionResultType]::ParameterName, 'The JUnit file that the check writes, or a folder of them')
            [CompletionResult]::new('--worker', '--worker', [CompletionResultType]::ParameterName, 'Your own agent: it runs in the copy with the task on stdin, in place of a model')
            [CompletionResult]::new('--worker-timeout', '--worker-timeout', [CompletionResultType]::ParameterName, 'Time limit of the worker in one attempt [default: 20m]')
            [CompletionResult]::new('--protect', '--protect', [CompletionResultType]::ParameterName, 'More files that a patch may not touch')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Files that a patch may touch though they are protected')
            [CompletionResult]::new('--max-attempts', '--max-attempts', [CompletionResultType]::ParameterName, 'Most attempts; unless it is set, those that leave fewer failures are not counted [default: 5]')
            [CompletionResult]::new('--jobs', '--jobs', [CompletionResultType]::ParameterName, 'Attempts that run side by side; unless it is set, only a model''s fresh ones do, three at a time')
            [CompletionResult]::new('--max-tool-calls', '--max-tool-calls', [CompletionResultType]::ParameterName, 'Most tool calls in each attempt [default: 20]')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--replay', '--replay', [CompletionResultType]::ParameterName, 'Take every reply from a recording, with no key and no network')
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Write the run to a file that --replay can run again')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--apply', '--apply', [CompletionResultType]::ParameterName, 'Write the patch into your files')
            [CompletionResult]::new('--in-place', '--in-place', [CompletionResultType]::ParameterName, 'Work in the tree itself, and leave it patched on success and as it was otherwise')
            [CompletionResult]::new('--whole-functions', '--whole-functions', [CompletionResultType]::ParameterName, 'Ask for corrected functions, in one call with no tools; the embedded model is asked so by default')
            [CompletionResult]::new('--split', '--split', [CompletionResultType]::ParameterName, 'Read context that is too long for the model in parts')
            [CompletionResult]::new('--no-stdin', '--no-stdin', [CompletionResultType]::ParameterName, 'Do not read piped input as context')
            [CompletionResult]::new('--no-save', '--no-save', [CompletionResultType]::ParameterName, 'Keep the run out of the store and the memory')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;improve' {
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that exits 0 when all is well; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--report', '--report', [CompletionResultType]::ParameterName, 'The JUnit file that the check writes, or a folder of them')
            [CompletionResult]::new('--minimize', '--minimize', [CompletionResultType]::ParameterName, 'A command whose last printed number is to be made lower; it runs in the copy, or reads the answer')
            [CompletionResult]::new('--maximize', '--maximize', [CompletionResultType]::ParameterName, 'The same, for a number that is to be made higher')
            [CompletionResult]::new('--faster', '--faster', [CompletionResultType]::ParameterName, 'A command that is to take less time')
            [CompletionResult]::new('--worker', '--worker', [CompletionResultType]::ParameterName, 'Your own agent: it runs in the copy with the task on stdin, in place of a model')
            [CompletionResult]::new('--worker-timeout', '--worker-timeout', [CompletionResultType]::ParameterName, 'Time limit of the worker in one attempt [default: 20m]')
            [CompletionResult]::new('--protect', '--protect', [CompletionResultType]::ParameterName, 'More files that a patch may not touch')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Files that a patch may touch though they are protected')
            [CompletionResult]::new('--max-attempts', '--max-attempts', [CompletionResultType]::ParameterName, 'Most attempts [default: 8]')
            [CompletionResult]::new('--jobs', '--jobs', [CompletionResultType]::ParameterName, 'Attempts that run side by side [default: 1]')
            [CompletionResult]::new('--max-tool-calls', '--max-tool-calls', [CompletionResultType]::ParameterName, 'Most tool calls in each attempt [default: 20]')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--replay', '--replay', [CompletionResultType]::ParameterName, 'Take every reply from a recording, with no key and no network')
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Write the run to a file that --replay can run again')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--apply', '--apply', [CompletionResultType]::ParameterName, 'Write the patch into your files')
            [CompletionResult]::new('--in-place', '--in-place', [CompletionResultType]::ParameterName, 'Work in the tree itself, and leave it patched on success and as it was otherwise')
            [CompletionResult]::new('--cpu-time', '--cpu-time', [CompletionResultType]::ParameterName, 'With --faster: take the processor time of the command and its children, which other load disturbs less')
            [CompletionResult]::new('--split', '--split', [CompletionResultType]::ParameterName, 'Read context that is too long for the model in parts')
            [CompletionResult]::new('--no-stdin', '--no-stdin', [CompletionResultType]::ParameterName, 'Do not read piped input as context')
            [CompletionResult]::new('--no-save', '--no-save', [CompletionResultType]::ParameterName, 'Keep the run out of the store and the memory')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;review' {
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity that fails; info, low, medium, high or critical [default: high]')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Files to skip, written as in .gitignore')
            [CompletionResult]::new('--models', '--models', [CompletionResultType]::ParameterName, 'Models that each review it all; each is MODEL, PROVIDER or PROVIDER:MODEL')
            [CompletionResult]::new('--max-probes', '--max-probes', [CompletionResultType]::ParameterName, 'With a check, the most changed files that get tests although no grave finding names them [default: 5]')
            [CompletionResult]::new('--max-tool-calls', '--max-tool-calls', [CompletionResultType]::ParameterName, 'Most tool calls of one reviewer in one part [default: 10]')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--report', '--report', [CompletionResultType]::ParameterName, 'The JUnit file that the check writes, or a folder of them')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'Your tests'' command, to prove findings; it may be a check named in the config, and each grave finding then needs a test')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--sop', '--sop', [CompletionResultType]::ParameterName, 'Add the reviewers of a saved procedure, by its name or the path of its file')
            [CompletionResult]::new('--lens', '--lens', [CompletionResultType]::ParameterName, 'Add a reviewer, as "role: instruction"; repeat it for each')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'How to print the findings')
            [CompletionResult]::new('--replay', '--replay', [CompletionResultType]::ParameterName, 'Take every reply from a recording, with no key and no network')
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Write the run to a file that --replay can run again')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--tools', '--tools', [CompletionResultType]::ParameterName, 'Let reviewers search and read the repository')
            [CompletionResult]::new('--no-refute', '--no-refute', [CompletionResultType]::ParameterName, 'Do not have a fresh call try to refute each finding')
            [CompletionResult]::new('--no-reuse', '--no-reuse', [CompletionResultType]::ParameterName, 'Do not take an earlier review''s reply to a part that has not changed')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--fix', '--fix', [CompletionResultType]::ParameterName, 'Hand the proven findings to `fix`, and print its patch; the review goes to stderr')
            [CompletionResult]::new('--apply', '--apply', [CompletionResultType]::ParameterName, 'Write that patch into your files')
            [CompletionResult]::new('--no-save', '--no-save', [CompletionResultType]::ParameterName, 'Keep the run out of the store and the memory')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--no-stdin', '--no-stdin', [CompletionResultType]::ParameterName, 'Review the repository although something is piped in, as in a git hook')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;verify' {
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that exits 0 when all is well; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--report', '--report', [CompletionResultType]::ParameterName, 'The JUnit file that the check writes, or a folder of them')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('--protect', '--protect', [CompletionResultType]::ParameterName, 'More files that count as the tests'' settings')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Tests and settings that the change is meant to loosen or remove')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'How to print the result')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Exit 1 unless the change is verified')
            [CompletionResult]::new('--no-reuse', '--no-reuse', [CompletionResultType]::ParameterName, 'Do not take the results that an earlier run has got for the same tree')
            [CompletionResult]::new('--no-save', '--no-save', [CompletionResultType]::ParameterName, 'Keep the run out of the store')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;chat' {
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add a file, a folder, a picture, a PDF or a page')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add a file, a folder, a picture, a PDF or a page')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--tools', '--tools', [CompletionResultType]::ParameterName, 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--no-tools', '--no-tools', [CompletionResultType]::ParameterName, 'Use no tools')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;think' {
            [CompletionResult]::new('-t', '-t', [CompletionResultType]::ParameterName, 'File the thought under a topic, or look only at that topic')
            [CompletionResult]::new('--topic', '--topic', [CompletionResultType]::ParameterName, 'File the thought under a topic, or look only at that topic')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'Show the thoughts that hold all these words')
            [CompletionResult]::new('--search', '--search', [CompletionResultType]::ParameterName, 'Show the thoughts that hold all these words')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Show at most this many')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show at most this many')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Show the latest thoughts')
            [CompletionResult]::new('--list', '--list', [CompletionResultType]::ParameterName, 'Show the latest thoughts')
            [CompletionResult]::new('--clear', '--clear', [CompletionResultType]::ParameterName, 'Delete the log, or one topic of it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;forge' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('start', 'start', [CompletionResultType]::ParameterValue, 'Start a session; on a terminal it asks for what is missing and walks you through')
            [CompletionResult]::new('step', 'step', [CompletionResultType]::ParameterValue, 'Submit a step''s output, and get the next step')
            [CompletionResult]::new('undo', 'undo', [CompletionResultType]::ParameterValue, 'Take back the last step, and print what it held')
            [CompletionResult]::new('review', 'review', [CompletionResultType]::ParameterValue, 'Show every step and its output')
            [CompletionResult]::new('stop', 'stop', [CompletionResultType]::ParameterValue, 'End a session for good, and print its last output')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List sessions and waiting runs, newest first')
            [CompletionResult]::new('resume', 'resume', [CompletionResultType]::ParameterValue, 'Go on with a session, or show its open step')
            [CompletionResult]::new('run', 'run', [CompletionResultType]::ParameterValue, 'Have a model play every role')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;forge;start' {
            [CompletionResult]::new('--mode', '--mode', [CompletionResultType]::ParameterName, 'Left out, it follows from the other flags')
            [CompletionResult]::new('--role', '--role', [CompletionResultType]::ParameterName, 'seq and chain: who is thinking')
            [CompletionResult]::new('--step', '--step', [CompletionResultType]::ParameterName, 'chain: a step; repeat it for each')
            [CompletionResult]::new('--sop', '--sop', [CompletionResultType]::ParameterName, 'A saved procedure''s name, or the path of its file')
            [CompletionResult]::new('--var', '--var', [CompletionResultType]::ParameterName, 'Fill {{NAME}} in the SOP; repeat it for each')
            [CompletionResult]::new('--baseline-role', '--baseline-role', [CompletionResultType]::ParameterName, 'deliberate: who writes the first draft')
            [CompletionResult]::new('--lens', '--lens', [CompletionResultType]::ParameterName, 'deliberate: a lens as "role: instruction"; repeat it for each')
            [CompletionResult]::new('--lenses', '--lenses', [CompletionResultType]::ParameterName, 'deliberate: a file of lenses')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--no-stdin', '--no-stdin', [CompletionResultType]::ParameterName, 'Do not read piped input as context')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;forge;step' {
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Read the output from a file')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Read the output from a file')
            [CompletionResult]::new('--index', '--index', [CompletionResultType]::ParameterName, 'How many steps were done before this one; sending the same step twice is then harmless')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;forge;undo' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;forge;review' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;forge;stop' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;forge;list' {
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only those with this status')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Show at most this many')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show at most this many')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;forge;resume' {
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;forge;run' {
            [CompletionResult]::new('--mode', '--mode', [CompletionResultType]::ParameterName, 'Left out, it follows from the other flags')
            [CompletionResult]::new('--role', '--role', [CompletionResultType]::ParameterName, 'seq and chain: who is thinking')
            [CompletionResult]::new('--step', '--step', [CompletionResultType]::ParameterName, 'chain: a step; repeat it for each')
            [CompletionResult]::new('--sop', '--sop', [CompletionResultType]::ParameterName, 'A saved procedure''s name, or the path of its file')
            [CompletionResult]::new('--var', '--var', [CompletionResultType]::ParameterName, 'Fill {{NAME}} in the SOP; repeat it for each')
            [CompletionResult]::new('--baseline-role', '--baseline-role', [CompletionResultType]::ParameterName, 'deliberate: who writes the first draft')
            [CompletionResult]::new('--lens', '--lens', [CompletionResultType]::ParameterName, 'deliberate: a lens as "role: instruction"; repeat it for each')
            [CompletionResult]::new('--lenses', '--lenses', [CompletionResultType]::ParameterName, 'deliberate: a file of lenses')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Answer in JSON, by a schema''s file or fields such as ''name, age int''')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--continue', '--continue', [CompletionResultType]::ParameterName, 'Follow up an earlier run, with its files; by default the last to finish in this folder')
            [CompletionResult]::new('--replay', '--replay', [CompletionResultType]::ParameterName, 'Take every reply from a recording, with no key and no network')
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Write the run to a file that --replay can run again')
            [CompletionResult]::new('--max-steps', '--max-steps', [CompletionResultType]::ParameterName, 'Most steps in seq mode [default: 10]')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--tools', '--tools', [CompletionResultType]::ParameterName, 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch')
            [CompletionResult]::new('--max-tool-calls', '--max-tool-calls', [CompletionResultType]::ParameterName, 'Most tool calls [default: 10]')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that reads an answer and exits 0 if it is right; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--no-stdin', '--no-stdin', [CompletionResultType]::ParameterName, 'Do not read piped input as context')
            [CompletionResult]::new('--no-save', '--no-save', [CompletionResultType]::ParameterName, 'Keep the run out of the store and the memory')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--split', '--split', [CompletionResultType]::ParameterName, 'Read context that is too long for the model in parts')
            [CompletionResult]::new('--no-tools', '--no-tools', [CompletionResultType]::ParameterName, 'Use no tools')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--verdict', '--verdict', [CompletionResultType]::ParameterName, 'End with pass or fail, and findings')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Exit 1 when the answer is unsettled')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;forge;help' {
            [CompletionResult]::new('start', 'start', [CompletionResultType]::ParameterValue, 'Start a session; on a terminal it asks for what is missing and walks you through')
            [CompletionResult]::new('step', 'step', [CompletionResultType]::ParameterValue, 'Submit a step''s output, and get the next step')
            [CompletionResult]::new('undo', 'undo', [CompletionResultType]::ParameterValue, 'Take back the last step, and print what it held')
            [CompletionResult]::new('review', 'review', [CompletionResultType]::ParameterValue, 'Show every step and its output')
            [CompletionResult]::new('stop', 'stop', [CompletionResultType]::ParameterValue, 'End a session for good, and print its last output')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List sessions and waiting runs, newest first')
            [CompletionResult]::new('resume', 'resume', [CompletionResultType]::ParameterValue, 'Go on with a session, or show its open step')
            [CompletionResult]::new('run', 'run', [CompletionResultType]::ParameterValue, 'Have a model play every role')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;forge;help;start' {
            break
        }
        'rtk;forge;help;step' {
            break
        }
        'rtk;forge;help;undo' {
            break
        }
        'rtk;forge;help;review' {
            break
        }
        'rtk;forge;help;stop' {
            break
        }
        'rtk;forge;help;list' {
            break
        }
        'rtk;forge;help;resume' {
            break
        }
        'rtk;forge;help;run' {
            break
        }
        'rtk;forge;help;help' {
            break
        }
        'rtk;sop' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('save', 'save', [CompletionResultType]::ParameterValue, 'Save an SOP, or update the one of that name')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the SOPs')
            [CompletionResult]::new('get', 'get', [CompletionResultType]::ParameterValue, 'Print an SOP, as a file that `save -f` reads')
            [CompletionResult]::new('export', 'export', [CompletionResultType]::ParameterValue, 'Write an SOP as an Agent Skill, which has the agent go through forge')
            [CompletionResult]::new('edit', 'edit', [CompletionResultType]::ParameterValue, 'Open an SOP in your editor; a built-in one becomes your own')
            [CompletionResult]::new('delete', 'delete', [CompletionResultType]::ParameterValue, 'Delete an SOP; a built-in one stays deleted through upgrades')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;sop;save' {
            [CompletionResult]::new('--step', '--step', [CompletionResultType]::ParameterName, 'A step; repeat it for each')
            [CompletionResult]::new('--lens', '--lens', [CompletionResultType]::ParameterName, 'Instead of steps, a lens as "role: instruction"; repeat it for each')
            [CompletionResult]::new('--baseline-role', '--baseline-role', [CompletionResultType]::ParameterName, 'Who writes the draft that the lenses rewrite')
            [CompletionResult]::new('-d', '-d', [CompletionResultType]::ParameterName, 'When to use it')
            [CompletionResult]::new('--description', '--description', [CompletionResultType]::ParameterName, 'When to use it')
            [CompletionResult]::new('--category', '--category', [CompletionResultType]::ParameterName, 'Its category')
            [CompletionResult]::new('--tag', '--tag', [CompletionResultType]::ParameterName, 'Its tags')
            [CompletionResult]::new('--tags', '--tags', [CompletionResultType]::ParameterName, 'Its tags')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'The project that it belongs to')
            [CompletionResult]::new('--source', '--source', [CompletionResultType]::ParameterName, 'Where it came from')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Start from this TOML, YAML, JSON or Markdown file, or a skill; `-` is stdin')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Start from this TOML, YAML, JSON or Markdown file, or a skill; `-` is stdin')
            [CompletionResult]::new('--lines', '--lines', [CompletionResultType]::ParameterName, 'The lines of that page on which its steps begin, such as 3,8-12')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--local', '--local', [CompletionResultType]::ParameterName, 'Save it in the repository''s .reasoning-tools/sops/')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;sop;list' {
            [CompletionResult]::new('--category', '--category', [CompletionResultType]::ParameterName, 'Only this category')
            [CompletionResult]::new('--tag', '--tag', [CompletionResultType]::ParameterName, 'Only those with this tag')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;sop;get' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;sop;export' {
            [CompletionResult]::new('--skill', '--skill', [CompletionResultType]::ParameterName, 'The folder of skills; the file is DIR/NAME/SKILL.md')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;sop;edit' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;sop;delete' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;sop;help' {
            [CompletionResult]::new('save', 'save', [CompletionResultType]::ParameterValue, 'Save an SOP, or update the one of that name')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the SOPs')
            [CompletionResult]::new('get', 'get', [CompletionResultType]::ParameterValue, 'Print an SOP, as a file that `save -f` reads')
            [CompletionResult]::new('export', 'export', [CompletionResultType]::ParameterValue, 'Write an SOP as an Agent Skill, which has the agent go through forge')
            [CompletionResult]::new('edit', 'edit', [CompletionResultType]::ParameterValue, 'Open an SOP in your editor; a built-in one becomes your own')
            [CompletionResult]::new('delete', 'delete', [CompletionResultType]::ParameterValue, 'Delete an SOP; a built-in one stays deleted through upgrades')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;sop;help;save' {
            break
        }
        'rtk;sop;help;list' {
            break
        }
        'rtk;sop;help;get' {
            break
        }
        'rtk;sop;help;export' {
            break
        }
        'rtk;sop;help;edit' {
            break
        }
        'rtk;sop;help;delete' {
            break
        }
        'rtk;sop;help;help' {
            break
        }
        'rtk;hook' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('install', 'install', [CompletionResultType]::ParameterValue, 'Add the hook to an agent''s settings in this folder')
            [CompletionResult]::new('uninstall', 'uninstall', [CompletionResultType]::ParameterValue, 'Take it out again')
            [CompletionResult]::new('start', 'start', [CompletionResultType]::ParameterValue, 'What the agent runs at each prompt: notes the files, so that earlier work is not laid to it')
            [CompletionResult]::new('stop', 'stop', [CompletionResultType]::ParameterValue, 'What the agent runs at the end: reads its JSON, and says whether it may stop')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;hook;install' {
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'The tests, run from this folder; left out, only forge sessions hold the agent')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Your own settings, which hold in every project')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;hook;uninstall' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Your own settings, which hold in every project')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;hook;start' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;hook;stop' {
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'The tests that the agent''s work must not break or weaken')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;hook;help' {
            [CompletionResult]::new('install', 'install', [CompletionResultType]::ParameterValue, 'Add the hook to an agent''s settings in this folder')
            [CompletionResult]::new('uninstall', 'uninstall', [CompletionResultType]::ParameterValue, 'Take it out again')
            [CompletionResult]::new('start', 'start', [CompletionResultType]::ParameterValue, 'What the agent runs at each prompt: notes the files, so that earlier work is not laid to it')
            [CompletionResult]::new('stop', 'stop', [CompletionResultType]::ParameterValue, 'What the agent runs at the end: reads its JSON, and says whether it may stop')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;hook;help;install' {
            break
        }
        'rtk;hook;help;uninstall' {
            break
        }
        'rtk;hook;help;start' {
            break
        }
        'rtk;hook;help;stop' {
            break
        }
        'rtk;hook;help;help' {
            break
        }
        'rtk;runs' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List runs and forge sessions, newest first')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Show a run or a forge session')
            [CompletionResult]::new('resume', 'resume', [CompletionResultType]::ParameterValue, 'Go on with a stopped run; what it has paid for costs nothing')
            [CompletionResult]::new('apply', 'apply', [CompletionResultType]::ParameterValue, 'Write the patch of a fix or an improve into its project; if it has not succeeded, its best attempt')
            [CompletionResult]::new('delete', 'delete', [CompletionResultType]::ParameterValue, 'Delete one run or forge session')
            [CompletionResult]::new('prune', 'prune', [CompletionResultType]::ParameterValue, 'Delete old runs, but no unfinished session or conversation that has gone on')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;runs;list' {
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'Only those whose problem or answer holds all these words')
            [CompletionResult]::new('--search', '--search', [CompletionResultType]::ParameterName, 'Only those whose problem or answer holds all these words')
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only those with this status')
            [CompletionResult]::new('--algorithm', '--algorithm', [CompletionResultType]::ParameterName, 'Only this strategy, or `forge` for sessions')
            [CompletionResult]::new('--strategy', '--strategy', [CompletionResultType]::ParameterName, 'Only this strategy, or `forge` for sessions')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only those started since then, as 2027-01-31 or 7d')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Show at most this many')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show at most this many')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;runs;show' {
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'How to show it')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--prompts', '--prompts', [CompletionResultType]::ParameterName, 'Add what was sent to the model, and its raw replies')
            [CompletionResult]::new('--answer', '--answer', [CompletionResultType]::ParameterName, 'Print only its answer')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;runs;resume' {
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'For a review: how to print the findings')
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Write the run to a file that --replay can run again')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--fallback', '--fallback', [CompletionResultType]::ParameterName, 'Providers to try next, in order')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that reads an answer and exits 0 if it is right; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--report', '--report', [CompletionResultType]::ParameterName, 'The JUnit file that the check writes, or a folder of them')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('--max-attempts', '--max-attempts', [CompletionResultType]::ParameterName, 'For an unsettled or stopped fix or improve: make this many more attempts')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--jsonl', '--jsonl', [CompletionResultType]::ParameterName, 'Print one event a line as JSON, and the outcome last')
            [CompletionResult]::new('--split', '--split', [CompletionResultType]::ParameterName, 'Read context that is too long for the model in parts')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;runs;apply' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;runs;delete' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--follow-ups', '--follow-ups', [CompletionResultType]::ParameterName, 'Delete the runs that followed it up too; they hold its text')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;runs;prune' {
            [CompletionResult]::new('--older-than', '--older-than', [CompletionResultType]::ParameterName, 'Delete those not touched for this long, such as 30d')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Only say how many would go')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;runs;help' {
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List runs and forge sessions, newest first')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Show a run or a forge session')
            [CompletionResult]::new('resume', 'resume', [CompletionResultType]::ParameterValue, 'Go on with a stopped run; what it has paid for costs nothing')
            [CompletionResult]::new('apply', 'apply', [CompletionResultType]::ParameterValue, 'Write the patch of a fix or an improve into its project; if it has not succeeded, its best attempt')
            [CompletionResult]::new('delete', 'delete', [CompletionResultType]::ParameterValue, 'Delete one run or forge session')
            [CompletionResult]::new('prune', 'prune', [CompletionResultType]::ParameterValue, 'Delete old runs, but no unfinished session or conversation that has gone on')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;runs;help;list' {
            break
        }
        'rtk;runs;help;show' {
            break
        }
        'rtk;runs;help;resume' {
            break
        }
        'rtk;runs;help;apply' {
            break
        }
        'rtk;runs;help;delete' {
            break
        }
        'rtk;runs;help;prune' {
            break
        }
        'rtk;runs;help;help' {
            break
        }
        'rtk;usage' {
            [CompletionResult]::new('--by', '--by', [CompletionResultType]::ParameterName, 'What a line is for')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'The first day, as 2027-01-31 or 7d; left out, the first of this month')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'The last day; left out, today')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;setup' {
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'Its model; left out, it is asked for')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'Its model; left out, it is asked for')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;providers' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('test', 'test', [CompletionResultType]::ParameterValue, 'Make one small call, and say what is wrong')
            [CompletionResult]::new('models', 'models', [CompletionResultType]::ParameterValue, 'List the models on offer')
            [CompletionResult]::new('reset', 'reset', [CompletionResultType]::ParameterValue, 'Forget a provider''s record, and what its server refused')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;providers;test' {
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'The same, as a flag')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'The same, as a flag')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'The model to try')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'The model to try')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;providers;models' {
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'The same, as a flag')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'The same, as a flag')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;providers;reset' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;providers;help' {
            [CompletionResult]::new('test', 'test', [CompletionResultType]::ParameterValue, 'Make one small call, and say what is wrong')
            [CompletionResult]::new('models', 'models', [CompletionResultType]::ParameterValue, 'List the models on offer')
            [CompletionResult]::new('reset', 'reset', [CompletionResultType]::ParameterValue, 'Forget a provider''s record, and what its server refused')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;providers;help;test' {
            break
        }
        'rtk;providers;help;models' {
            break
        }
        'rtk;providers;help;reset' {
            break
        }
        'rtk;providers;help;help' {
            break
        }
        'rtk;memory' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('stats', 'stats', [CompletionResultType]::ParameterValue, 'Count the episodes')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the latest episodes')
            [CompletionResult]::new('search', 'search', [CompletionResultType]::ParameterValue, 'Show the lessons from problems like this one, in every project')
            [CompletionResult]::new('forget', 'forget', [CompletionResultType]::ParameterValue, 'Delete an episode, or all of them')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;memory;stats' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;memory;list' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Show at most this many')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show at most this many')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;memory;search' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Show at most this many')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Show at most this many')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;memory;forget' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Delete every episode')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;memory;help' {
            [CompletionResult]::new('stats', 'stats', [CompletionResultType]::ParameterValue, 'Count the episodes')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the latest episodes')
            [CompletionResult]::new('search', 'search', [CompletionResultType]::ParameterValue, 'Show the lessons from problems like this one, in every project')
            [CompletionResult]::new('forget', 'forget', [CompletionResultType]::ParameterValue, 'Delete an episode, or all of them')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;memory;help;stats' {
            break
        }
        'rtk;memory;help;list' {
            break
        }
        'rtk;memory;help;search' {
            break
        }
        'rtk;memory;help;forget' {
            break
        }
        'rtk;memory;help;help' {
            break
        }
        'rtk;eval' {
            [CompletionResult]::new('--expected', '--expected', [CompletionResultType]::ParameterName, 'The column of right answers, if it has no usual name')
            [CompletionResult]::new('--first-option', '--first-option', [CompletionResultType]::ParameterName, 'The number of the first option, where right answers are such numbers')
            [CompletionResult]::new('--judge', '--judge', [CompletionResultType]::ParameterName, 'A model that grades what cannot be told by comparing: MODEL, PROVIDER or PROVIDER:MODEL')
            [CompletionResult]::new('--rubric', '--rubric', [CompletionResultType]::ParameterName, 'What a good answer does; the judge, or else the usual model, holds each one to it')
            [CompletionResult]::new('--template', '--template', [CompletionResultType]::ParameterName, 'What to ask of each row; {{column}} stands for its cell. Several are compared')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'What to compare: direct, sequential, got, reflexion, dialectic, vote, program, auto')
            [CompletionResult]::new('--strategies', '--strategies', [CompletionResultType]::ParameterName, 'What to compare: direct, sequential, got, reflexion, dialectic, vote, program, auto')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'Models to compare, each as MODEL, PROVIDER or PROVIDER:MODEL')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'Models to compare, each as MODEL, PROVIDER or PROVIDER:MODEL')
            [CompletionResult]::new('--models', '--models', [CompletionResultType]::ParameterName, 'Models to compare, each as MODEL, PROVIDER or PROVIDER:MODEL')
            [CompletionResult]::new('--sheet', '--sheet', [CompletionResultType]::ParameterName, 'The sheet to read, of a workbook that has several')
            [CompletionResult]::new('--set', '--set', [CompletionResultType]::ParameterName, 'Set a parameter of a strategy, such as max_samples=5')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Use only the first N rows')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Use only the first N rows')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Runs at once')
            [CompletionResult]::new('--jobs', '--jobs', [CompletionResultType]::ParameterName, 'Runs at once')
            [CompletionResult]::new('--repeat', '--repeat', [CompletionResultType]::ParameterName, 'Run each task this many times')
            [CompletionResult]::new('--min-accuracy', '--min-accuracy', [CompletionResultType]::ParameterName, 'Exit 1 unless every strategy reaches this, from 0 to 1 or as a percentage such as 80%')
            [CompletionResult]::new('--junit', '--junit', [CompletionResultType]::ParameterName, 'Write a JUnit report')
            [CompletionResult]::new('--html', '--html', [CompletionResultType]::ParameterName, 'Write a page with accuracy against cost, and each task''s run')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--tools', '--tools', [CompletionResultType]::ParameterName, 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that reads an answer and exits 0 if it is right; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--parallel-checks', '--parallel-checks', [CompletionResultType]::ParameterName, 'Run as many checks at once as --jobs, and not one at a time')
            [CompletionResult]::new('--fresh', '--fresh', [CompletionResultType]::ParameterName, 'Ask again, instead of reusing stored results')
            [CompletionResult]::new('--share-check', '--share-check', [CompletionResultType]::ParameterName, 'Let the strategies use the check too, and not only be graded by it')
            [CompletionResult]::new('--no-tools', '--no-tools', [CompletionResultType]::ParameterName, 'Use no tools')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;batch' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Write the table here, as .csv, .tsv, .xlsx or .jsonl')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Write the table here, as .csv, .tsv, .xlsx or .jsonl')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'ask, sequential, got, reflexion, dialectic, vote or auto')
            [CompletionResult]::new('--strategy', '--strategy', [CompletionResultType]::ParameterName, 'ask, sequential, got, reflexion, dialectic, vote or auto')
            [CompletionResult]::new('--sop', '--sop', [CompletionResultType]::ParameterName, 'Take each row through a saved procedure instead; by its name or its file')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Add a file, a folder or a glob as context for every row')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'Add a file, a folder or a glob as context for every row')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Add a column for each field, as in ''name, age int''; or for those of a JSON Schema''s file')
            [CompletionResult]::new('--choices', '--choices', [CompletionResultType]::ParameterName, 'Each answer must be one of these, with commas')
            [CompletionResult]::new('--template', '--template', [CompletionResultType]::ParameterName, 'What to ask of each row; {{column}} stands for its cell')
            [CompletionResult]::new('--sheet', '--sheet', [CompletionResultType]::ParameterName, 'The sheet to read, of a workbook that has several')
            [CompletionResult]::new('--set', '--set', [CompletionResultType]::ParameterName, 'Set a parameter of a strategy, such as max_samples=5')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Use only the first N rows')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Use only the first N rows')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Runs at once')
            [CompletionResult]::new('--jobs', '--jobs', [CompletionResultType]::ParameterName, 'Runs at once')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('--provider', '--provider', [CompletionResultType]::ParameterName, 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--model', '--model', [CompletionResultType]::ParameterName, 'A model, PROVIDER:MODEL or an alias')
            [CompletionResult]::new('--escalate', '--escalate', [CompletionResultType]::ParameterName, 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled')
            [CompletionResult]::new('--reasoning-effort', '--reasoning-effort', [CompletionResultType]::ParameterName, 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]')
            [CompletionResult]::new('--temperature', '--temperature', [CompletionResultType]::ParameterName, 'Temperature of every call, from 0 to 2')
            [CompletionResult]::new('--max-tokens', '--max-tokens', [CompletionResultType]::ParameterName, 'Output limit of each call')
            [CompletionResult]::new('--system', '--system', [CompletionResultType]::ParameterName, 'Standing instructions for every call; @FILE reads them')
            [CompletionResult]::new('--tools', '--tools', [CompletionResultType]::ParameterName, 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'A command that reads an answer and exits 0 if it is right; or a check named in the config')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Time limit of one check')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--max-calls', '--max-calls', [CompletionResultType]::ParameterName, 'Most requests, retries included')
            [CompletionResult]::new('--max-total-tokens', '--max-total-tokens', [CompletionResultType]::ParameterName, 'Most tokens, sent and received')
            [CompletionResult]::new('--max-cost', '--max-cost', [CompletionResultType]::ParameterName, 'Most dollars')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'Most time, such as 90s or 5m')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the first prompt and the likely cost; ask nothing')
            [CompletionResult]::new('--parallel-checks', '--parallel-checks', [CompletionResultType]::ParameterName, 'Run as many checks at once as --jobs, and not one at a time')
            [CompletionResult]::new('--fresh', '--fresh', [CompletionResultType]::ParameterName, 'Ask again, instead of reusing stored results')
            [CompletionResult]::new('--no-tools', '--no-tools', [CompletionResultType]::ParameterName, 'Use no tools')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;tool' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;config' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Print a sample file with every setting commented out')
            [CompletionResult]::new('set', 'set', [CompletionResultType]::ParameterValue, 'Change one setting in your own file, or in the one that --config names')
            [CompletionResult]::new('edit', 'edit', [CompletionResultType]::ParameterValue, 'Open that file in your editor, and check it afterwards')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Show each value and where it came from')
            [CompletionResult]::new('path', 'path', [CompletionResultType]::ParameterValue, 'Show where rtk looks for files and keeps its data')
            [CompletionResult]::new('trust', 'trust', [CompletionResultType]::ParameterValue, 'Accept the working folder''s config file and the commands in the repository''s SOPs, as they are now')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;config;init' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--yaml', '--yaml', [CompletionResultType]::ParameterName, 'YAML instead of TOML')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;config;set' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;config;edit' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;config;show' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;config;path' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;config;trust' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;config;help' {
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Print a sample file with every setting commented out')
            [CompletionResult]::new('set', 'set', [CompletionResultType]::ParameterValue, 'Change one setting in your own file, or in the one that --config names')
            [CompletionResult]::new('edit', 'edit', [CompletionResultType]::ParameterValue, 'Open that file in your editor, and check it afterwards')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Show each value and where it came from')
            [CompletionResult]::new('path', 'path', [CompletionResultType]::ParameterValue, 'Show where rtk looks for files and keeps its data')
            [CompletionResult]::new('trust', 'trust', [CompletionResultType]::ParameterValue, 'Accept the working folder''s config file and the commands in the repository''s SOPs, as they are now')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;config;help;init' {
            break
        }
        'rtk;config;help;set' {
            break
        }
        'rtk;config;help;edit' {
            break
        }
        'rtk;config;help;show' {
            break
        }
        'rtk;config;help;path' {
            break
        }
        'rtk;config;help;trust' {
            break
        }
        'rtk;config;help;help' {
            break
        }
        'rtk;import' {
            [CompletionResult]::new('--forge', '--forge', [CompletionResultType]::ParameterName, 'forge-think''s folder [default: ~/.forge-mcp]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'The old lessons [default: ~/.local/share/reasoning-tools/memory.json]')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;serve' {
            [CompletionResult]::new('--transport', '--transport', [CompletionResultType]::ParameterName, 'stdio, sse, http or dual; by default dual if a port or host is given or stdin is a terminal, else stdio [env: MCP_TRANSPORT]')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'The address to listen on; any but loopback needs MCP_AUTH_TOKEN [env: MCP_HOST] [default: 127.0.0.1]')
            [CompletionResult]::new('--port', '--port', [CompletionResultType]::ParameterName, 'The port; 0 takes a free one [env: MCP_PORT] [default: 9847]')
            [CompletionResult]::new('--base-url', '--base-url', [CompletionResultType]::ParameterName, 'The address that clients use; for a server behind a proxy [env: MCP_BASE_URL]')
            [CompletionResult]::new('--http-path', '--http-path', [CompletionResultType]::ParameterName, 'The path of the streamable HTTP endpoint [env: MCP_HTTP_PATH] [default: /mcp]')
            [CompletionResult]::new('--allow-host', '--allow-host', [CompletionResultType]::ParameterName, 'Accept this name in the Host and Origin headers too [env: MCP_ALLOW_HOSTS]')
            [CompletionResult]::new('--toolsets', '--toolsets', [CompletionResultType]::ParameterName, 'Offer only these tools')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'A folder in which clients may name files; by default the client''s roots or the working folder, and over a network none')
            [CompletionResult]::new('--max-wait', '--max-wait', [CompletionResultType]::ParameterName, 'How long a call waits for a run before it returns `running`')
            [CompletionResult]::new('--max-runs', '--max-runs', [CompletionResultType]::ParameterName, 'Most runs at once')
            [CompletionResult]::new('--max-connections', '--max-connections', [CompletionResultType]::ParameterName, 'Most open connections')
            [CompletionResult]::new('--allow-write', '--allow-write', [CompletionResultType]::ParameterName, 'Let checks write to this folder too')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--no-sandbox', '--no-sandbox', [CompletionResultType]::ParameterName, 'Run checks with all your rights')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;mcp-config' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--install', '--install', [CompletionResultType]::ParameterName, 'Merge the entry into its settings, and add a skill that says when to use rtk')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;completions' {
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Read this config file too')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'Read input in this encoding, such as gbk, instead of detecting it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show only warnings and errors on stderr')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Show thoughts in full')
            [CompletionResult]::new('--no-project-files', '--no-project-files', [CompletionResultType]::ParameterName, 'Ignore the working folder''s config file and SOPs')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'rtk;help' {
            [CompletionResult]::new('auto', 'auto', [CompletionResultType]::ParameterValue, 'Answer in one call, and do more only where that pays')
            [CompletionResult]::new('sequential', 'sequential', [CompletionResultType]::ParameterValue, 'Think in numbered steps that may revise earlier ones')
            [CompletionResult]::new('got', 'got', [CompletionResultType]::ParameterValue, 'Search a graph of branching and merging thoughts')
            [CompletionResult]::new('reflexion', 'reflexion', [CompletionResultType]::ParameterValue, 'Attempt, judge, learn a lesson and try again')
            [CompletionResult]::new('dialectic', 'dialectic', [CompletionResultType]::ParameterValue, 'Debate by thesis, antithesis and synthesis')
            [CompletionResult]::new('vote', 'vote', [CompletionResultType]::ParameterValue, 'Sample until the answers agree, or one passes the check')
            [CompletionResult]::new('ask', 'ask', [CompletionResultType]::ParameterValue, 'Make one plain call')
            [CompletionResult]::new('fix', 'fix', [CompletionResultType]::ParameterValue, 'Change a copy of this project until a check passes')
            [CompletionResult]::new('improve', 'improve', [CompletionResultType]::ParameterValue, 'Change a copy of this project until a number is really better')
            [CompletionResult]::new('review', 'review', [CompletionResultType]::ParameterValue, 'Find a change''s faults, each at its line, and pass or fail it')
            [CompletionResult]::new('verify', 'verify', [CompletionResultType]::ParameterValue, 'Show what the tests prove about a change, with no model')
            [CompletionResult]::new('chat', 'chat', [CompletionResultType]::ParameterValue, 'Hold a conversation, in which any strategy can take a turn')
            [CompletionResult]::new('think', 'think', [CompletionResultType]::ParameterValue, 'Append a thought to a lasting log; no model is called')
            [CompletionResult]::new('forge', 'forge', [CompletionResultType]::ParameterValue, 'Hold yourself, an agent or a model to a sequence of steps')
            [CompletionResult]::new('sop', 'sop', [CompletionResultType]::ParameterValue, 'Keep a library of standard operating procedures')
            [CompletionResult]::new('hook', 'hook', [CompletionResultType]::ParameterValue, 'Keep an agent from stopping while its work fails')
            [CompletionResult]::new('runs', 'runs', [CompletionResultType]::ParameterValue, 'List, show, resume, apply and delete stored runs')
            [CompletionResult]::new('usage', 'usage', [CompletionResultType]::ParameterValue, 'Show the calls, tokens and dollars that you have spent')
            [CompletionResult]::new('setup', 'setup', [CompletionResultType]::ParameterValue, 'Connect a provider: its key, its model and a test')
            [CompletionResult]::new('providers', 'providers', [CompletionResultType]::ParameterValue, 'Show the providers and their record, or test one')
            [CompletionResult]::new('memory', 'memory', [CompletionResultType]::ParameterValue, 'Look at and prune the lessons that reflexion keeps')
            [CompletionResult]::new('eval', 'eval', [CompletionResultType]::ParameterValue, 'Measure whether a strategy earns its calls, on your own tasks')
            [CompletionResult]::new('batch', 'batch', [CompletionResultType]::ParameterValue, 'Ask about each row of a table, and add the answers to it')
            [CompletionResult]::new('tool', 'tool', [CompletionResultType]::ParameterValue, 'Run one of the model''s tools by hand, or list them')
            [CompletionResult]::new('config', 'config', [CompletionResultType]::ParameterValue, 'Show and change the settings')
            [CompletionResult]::new('import', 'import', [CompletionResultType]::ParameterValue, 'Bring in the data of the tools that rtk replaces')
            [CompletionResult]::new('serve', 'serve', [CompletionResultType]::ParameterValue, 'Serve the same tools over MCP')
            [CompletionResult]::new('mcp-config', 'mcp-config', [CompletionResultType]::ParameterValue, 'Add rtk to an editor or agent, or print the entry that does')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print a shell''s completion script')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'rtk;help;auto' {
            break
        }
        'rtk;help;sequential' {
            break
        }
        'rtk;help;got' {
            break
        }
        'rtk;help;reflexion' {
            break
        }
        'rtk;help;dialectic' {
            break
        }
        'rtk;help;vote' {
            break
        }
        'rtk;help;ask' {
            break
        }
        'rtk;help;fix' {
            break
        }
        'rtk;help;improve' {
            break
        }
        'rtk;help;review' {
            break
        }
        'rtk;help;verify' {
            break
        }
        'rtk;help;chat' {
            break
        }
        'rtk;help;think' {
            break
        }
        'rtk;help;forge' {
            [CompletionResult]::new('start', 'start', [CompletionResultType]::ParameterValue, 'Start a session; on a terminal it asks for what is missing and walks you through')
            [CompletionResult]::new('step', 'step', [CompletionResultType]::ParameterValue, 'Submit a step''s output, and get the next step')
            [CompletionResult]::new('undo', 'undo', [CompletionResultType]::ParameterValue, 'Take back the last step, and print what it held')
            [CompletionResult]::new('review', 'review', [CompletionResultType]::ParameterValue, 'Show every step and its output')
            [CompletionResult]::new('stop', 'stop', [CompletionResultType]::ParameterValue, 'End a session for good, and print its last output')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List sessions and waiting runs, newest first')
            [CompletionResult]::new('resume', 'resume', [CompletionResultType]::ParameterValue, 'Go on with a session, or show its open step')
            [CompletionResult]::new('run', 'run', [CompletionResultType]::ParameterValue, 'Have a model play every role')
            break
        }
        'rtk;help;forge;start' {
            break
        }
        'rtk;help;forge;step' {
            break
        }
        'rtk;help;forge;undo' {
            break
        }
        'rtk;help;forge;review' {
            break
        }
        'rtk;help;forge;stop' {
            break
        }
        'rtk;help;forge;list' {
            break
        }
        'rtk;help;forge;resume' {
            break
        }
        'rtk;help;forge;run' {
            break
        }
        'rtk;help;sop' {
            [CompletionResult]::new('save', 'save', [CompletionResultType]::ParameterValue, 'Save an SOP, or update the one of that name')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the SOPs')
            [CompletionResult]::new('get', 'get', [CompletionResultType]::ParameterValue, 'Print an SOP, as a file that `save -f` reads')
            [CompletionResult]::new('export', 'export', [CompletionResultType]::ParameterValue, 'Write an SOP as an Agent Skill, which has the agent go through forge')
            [CompletionResult]::new('edit', 'edit', [CompletionResultType]::ParameterValue, 'Open an SOP in your editor; a built-in one becomes your own')
            [CompletionResult]::new('delete', 'delete', [CompletionResultType]::ParameterValue, 'Delete an SOP; a built-in one stays deleted through upgrades')
            break
        }
        'rtk;help;sop;save' {
            break
        }
        'rtk;help;sop;list' {
            break
        }
        'rtk;help;sop;get' {
            break
        }
        'rtk;help;sop;export' {
            break
        }
        'rtk;help;sop;edit' {
            break
        }
        'rtk;help;sop;delete' {
            break
        }
        'rtk;help;hook' {
            [CompletionResult]::new('install', 'install', [CompletionResultType]::ParameterValue, 'Add the hook to an agent''s settings in this folder')
            [CompletionResult]::new('uninstall', 'uninstall', [CompletionResultType]::ParameterValue, 'Take it out again')
            [CompletionResult]::new('start', 'start', [CompletionResultType]::ParameterValue, 'What the agent runs at each prompt: notes the files, so that earlier work is not laid to it')
            [CompletionResult]::new('stop', 'stop', [CompletionResultType]::ParameterValue, 'What the agent runs at the end: reads its JSON, and says whether it may stop')
            break
        }
        'rtk;help;hook;install' {
            break
        }
        'rtk;help;hook;uninstall' {
            break
        }
        'rtk;help;hook;start' {
            break
        }
        'rtk;help;hook;stop' {
            break
        }
        'rtk;help;runs' {
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List runs and forge sessions, newest first')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Show a run or a forge session')
            [CompletionResult]::new('resume', 'resume', [CompletionResultType]::ParameterValue, 'Go on with a stopped run; what it has paid for costs nothing')
            [CompletionResult]::new('apply', 'apply', [CompletionResultType]::ParameterValue, 'Write the patch of a fix or an improve into its project; if it has not succeeded, its best attempt')
            [CompletionResult]::new('delete', 'delete', [CompletionResultType]::ParameterValue, 'Delete one run or forge session')
            [CompletionResult]::new('prune', 'prune', [CompletionResultType]::ParameterValue, 'Delete old runs, but no unfinished session or conversation that has gone on')
            break
        }
        'rtk;help;runs;list' {
            break
        }
        'rtk;help;runs;show' {
            break
        }
        'rtk;help;runs;resume' {
            break
        }
        'rtk;help;runs;apply' {
            break
        }
        'rtk;help;runs;delete' {
            break
        }
        'rtk;help;runs;prune' {
            break
        }
        'rtk;help;usage' {
            break
        }
        'rtk;help;setup' {
            break
        }
        'rtk;help;providers' {
            [CompletionResult]::new('test', 'test', [CompletionResultType]::ParameterValue, 'Make one small call, and say what is wrong')
            [CompletionResult]::new('models', 'models', [CompletionResultType]::ParameterValue, 'List the models on offer')
            [CompletionResult]::new('reset', 'reset', [CompletionResultType]::ParameterValue, 'Forget a provider''s record, and what its server refused')
            break
        }
        'rtk;help;providers;test' {
            break
        }
        'rtk;help;providers;models' {
            break
        }
        'rtk;help;providers;reset' {
            break
        }
        'rtk;help;memory' {
            [CompletionResult]::new('stats', 'stats', [CompletionResultType]::ParameterValue, 'Count the episodes')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the latest episodes')
            [CompletionResult]::new('search', 'search', [CompletionResultType]::ParameterValue, 'Show the lessons from problems like this one, in every project')
            [CompletionResult]::new('forget', 'forget', [CompletionResultType]::ParameterValue, 'Delete an episode, or all of them')
            break
        }
        'rtk;help;memory;stats' {
            break
        }
        'rtk;help;memory;list' {
            break
        }
        'rtk;help;memory;search' {
            break
        }
        'rtk;help;memory;forget' {
            break
        }
        'rtk;help;eval' {
            break
        }
        'rtk;help;batch' {
            break
        }
        'rtk;help;tool' {
            break
        }
        'rtk;help;config' {
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Print a sample file with every setting commented out')
            [CompletionResult]::new('set', 'set', [CompletionResultType]::ParameterValue, 'Change one setting in your own file, or in the one that --config names')
            [CompletionResult]::new('edit', 'edit', [CompletionResultType]::ParameterValue, 'Open that file in your editor, and check it afterwards')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Show each value and where it came from')
            [CompletionResult]::new('path', 'path', [CompletionResultType]::ParameterValue, 'Show where rtk looks for files and keeps its data')
            [CompletionResult]::new('trust', 'trust', [CompletionResultType]::ParameterValue, 'Accept the working folder''s config file and the commands in the repository''s SOPs, as they are now')
            break
        }
        'rtk;help;config;init' {
            break
        }
        'rtk;help;config;set' {
            break
        }
        'rtk;help;config;edit' {
            break
        }
        'rtk;help;config;show' {
            break
        }
        'rtk;help;config;path' {
            break
        }
        'rtk;help;config;trust' {
            break
        }
        'rtk;help;import' {
            break
        }
        'rtk;help;serve' {
            break
        }
        'rtk;help;mcp-config' {
            break
        }
        'rtk;help;completions' {
            break
        }
        'rtk;help;help' {
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
