# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_rtk_global_optspecs
    string join \n json q/quiet v/verbose color= config= no-project-files encoding= h/help V/version
end

function __fish_rtk_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_rtk_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_rtk_using_subcommand
    set -l cmd (__fish_rtk_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c rtk -n "__fish_rtk_needs_command" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_needs_command" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_needs_command" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_needs_command" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_needs_command" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_needs_command" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_needs_command" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_needs_command" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_needs_command" -s V -l version -d 'Print version'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "auto" -d 'Answer in one call, and do more only where that pays'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "sequential" -d 'Think in numbered steps that may revise earlier ones'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "seq" -d 'Think in numbered steps that may revise earlier ones'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "got" -d 'Search a graph of branching and merging thoughts'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "reflexion" -d 'Attempt, judge, learn a lesson and try again'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "dialectic" -d 'Debate by thesis, antithesis and synthesis'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "vote" -d 'Sample until the answers agree, or one passes the check'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "ask" -d 'Make one plain call'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "direct" -d 'Make one plain call'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "fix" -d 'Change a copy of this project until a check passes'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "improve" -d 'Change a copy of this project until a number is really better'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "review" -d 'Find a change\'s faults, each at its line, and pass or fail it'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "verify" -d 'Show what the tests prove about a change, with no model'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "chat" -d 'Hold a conversation, in which any strategy can take a turn'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "think" -d 'Append a thought to a lasting log; no model is called'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "forge" -d 'Hold yourself, an agent or a model to a sequence of steps'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "sop" -d 'Keep a library of standard operating procedures'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "hook" -d 'Keep an agent from stopping while its work fails'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "runs" -d 'List, show, resume, apply and delete stored runs'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "usage" -d 'Show the calls, tokens and dollars that you have spent'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "setup" -d 'Connect a provider: its key, its model and a test'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "providers" -d 'Show the providers and their record, or test one'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "memory" -d 'Look at and prune the lessons that reflexion keeps'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "eval" -d 'Measure whether a strategy earns its calls, on your own tasks'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "batch" -d 'Ask about each row of a table, and add the answers to it'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "tool" -d 'Run one of the model\'s tools by hand, or list them'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "config" -d 'Show and change the settings'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "import" -d 'Bring in the data of the tools that rtk replaces'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "serve" -d 'Serve the same tools over MCP'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "mcp-config" -d 'Add rtk to an editor or agent, or print the entry that does'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "completions" -d 'Print a shell\'s completion script'
complete -c rtk -n "__fish_rtk_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l max-samples -d 'Most answers and programs [default: 8]' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l tools -d 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l max-tool-calls -d 'Most tool calls [default: 10]' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l check -d 'A command that reads an answer and exits 0 if it is right; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l fail-on -d 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -s f -l file -d 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l schema -d 'Answer in JSON, by a schema\'s file or fields such as \'name, age int\'' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand auto" -s c -l continue -d 'Follow up an earlier run, with its files; by default the last to finish in this folder' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l replay -d 'Take every reply from a recording, with no key and no network' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l record -d 'Write the run to a file that --replay can run again' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l quick-select -d 'Take the first answer, without a program to compare it with'
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l split -d 'Read context that is too long for the model in parts'
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l no-tools -d 'Use no tools'
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l verdict -d 'End with pass or fail, and findings'
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l strict -d 'Exit 1 when the answer is unsettled'
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l no-stdin -d 'Do not read piped input as context'
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l no-save -d 'Keep the run out of the store and the memory'
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand auto" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand auto" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand auto" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand auto" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l max-thoughts -d 'Most thoughts [default: 10]' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l tools -d 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l max-tool-calls -d 'Most tool calls [default: 10]' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l check -d 'A command that reads an answer and exits 0 if it is right; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l fail-on -d 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -s f -l file -d 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l schema -d 'Answer in JSON, by a schema\'s file or fields such as \'name, age int\'' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -s c -l continue -d 'Follow up an earlier run, with its files; by default the last to finish in this folder' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l replay -d 'Take every reply from a recording, with no key and no network' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l record -d 'Write the run to a file that --replay can run again' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l split -d 'Read context that is too long for the model in parts'
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l no-tools -d 'Use no tools'
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l verdict -d 'End with pass or fail, and findings'
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l strict -d 'Exit 1 when the answer is unsettled'
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l no-stdin -d 'Do not read piped input as context'
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l no-save -d 'Keep the run out of the store and the memory'
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand sequential" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l max-thoughts -d 'Most thoughts [default: 10]' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l tools -d 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l max-tool-calls -d 'Most tool calls [default: 10]' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l check -d 'A command that reads an answer and exits 0 if it is right; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l fail-on -d 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -s f -l file -d 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l schema -d 'Answer in JSON, by a schema\'s file or fields such as \'name, age int\'' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand seq" -s c -l continue -d 'Follow up an earlier run, with its files; by default the last to finish in this folder' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l replay -d 'Take every reply from a recording, with no key and no network' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l record -d 'Write the run to a file that --replay can run again' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l split -d 'Read context that is too long for the model in parts'
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l no-tools -d 'Use no tools'
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l verdict -d 'End with pass or fail, and findings'
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l strict -d 'Exit 1 when the answer is unsettled'
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l no-stdin -d 'Do not read piped input as context'
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l no-save -d 'Keep the run out of the store and the memory'
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand seq" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand seq" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand seq" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand seq" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand got" -l branching-factor -d 'Thoughts that each expansion proposes [default: 3]' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l max-nodes -d 'Most nodes, counting the root and merged thoughts [default: 30]' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l max-depth -d 'Most steps in one path [default: 8]' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l merge-threshold -d 'How alike two thoughts must be to merge [default: 0.7]' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l confidence-target -d 'The score at which an answer ends the search, when there is no check [default: 0.85]' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l batch-size -d 'Most nodes expanded at once [default: 8]' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l tools -d 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l max-tool-calls -d 'Most tool calls [default: 10]' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l check -d 'A command that reads an answer and exits 0 if it is right; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand got" -l fail-on -d 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -s f -l file -d 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand got" -l schema -d 'Answer in JSON, by a schema\'s file or fields such as \'name, age int\'' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand got" -s c -l continue -d 'Follow up an earlier run, with its files; by default the last to finish in this folder' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l replay -d 'Take every reply from a recording, with no key and no network' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand got" -l record -d 'Write the run to a file that --replay can run again' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand got" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand got" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand got" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand got" -l no-merging -d 'Do not merge thoughts that arrive at the same point'
complete -c rtk -n "__fish_rtk_using_subcommand got" -l split -d 'Read context that is too long for the model in parts'
complete -c rtk -n "__fish_rtk_using_subcommand got" -l no-tools -d 'Use no tools'
complete -c rtk -n "__fish_rtk_using_subcommand got" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand got" -l verdict -d 'End with pass or fail, and findings'
complete -c rtk -n "__fish_rtk_using_subcommand got" -l strict -d 'Exit 1 when the answer is unsettled'
complete -c rtk -n "__fish_rtk_using_subcommand got" -l no-stdin -d 'Do not read piped input as context'
complete -c rtk -n "__fish_rtk_using_subcommand got" -l no-save -d 'Keep the run out of the store and the memory'
complete -c rtk -n "__fish_rtk_using_subcommand got" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand got" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand got" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand got" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand got" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand got" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l max-attempts -d 'Most attempts [default: 3]' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l confidence-target -d 'The score at which an attempt is accepted, when there is no check [default: 0.8]' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l tools -d 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l max-tool-calls -d 'Most tool calls in each attempt [default: 5]' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l check -d 'A command that reads an answer and exits 0 if it is right; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l minimize -d 'A command whose last printed number is to be made lower; it runs in the copy, or reads the answer' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l maximize -d 'The same, for a number that is to be made higher' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l fail-on -d 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -s f -l file -d 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l schema -d 'Answer in JSON, by a schema\'s file or fields such as \'name, age int\'' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -s c -l continue -d 'Follow up an earlier run, with its files; by default the last to finish in this folder' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l replay -d 'Take every reply from a recording, with no key and no network' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l record -d 'Write the run to a file that --replay can run again' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l no-memory -d 'Do not recall lessons from similar past problems'
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l split -d 'Read context that is too long for the model in parts'
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l no-tools -d 'Use no tools'
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l verdict -d 'End with pass or fail, and findings'
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l strict -d 'Exit 1 when the answer is unsettled'
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l no-stdin -d 'Do not read piped input as context'
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l no-save -d 'Keep the run out of the store and the memory'
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand reflexion" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l max-rounds -d 'Most rounds [default: 5]' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l confidence-target -d 'The score at which a synthesis is accepted [default: 0.85]' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l thesis-model -d 'Model for the thesis' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l antithesis-model -d 'Model for the antithesis' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l synthesis-model -d 'Model for the synthesis' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l tools -d 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l max-tool-calls -d 'Most tool calls [default: 10]' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l check -d 'A command that reads an answer and exits 0 if it is right; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l fail-on -d 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -s f -l file -d 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l schema -d 'Answer in JSON, by a schema\'s file or fields such as \'name, age int\'' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -s c -l continue -d 'Follow up an earlier run, with its files; by default the last to finish in this folder' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l replay -d 'Take every reply from a recording, with no key and no network' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l record -d 'Write the run to a file that --replay can run again' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l fast-mode -d 'Argue all three sides in one call, without critiques'
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l split -d 'Read context that is too long for the model in parts'
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l no-tools -d 'Use no tools'
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l verdict -d 'End with pass or fail, and findings'
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l strict -d 'Exit 1 when the answer is unsettled'
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l no-stdin -d 'Do not read piped input as context'
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l no-save -d 'Keep the run out of the store and the memory'
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand dialectic" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l max-samples -d 'Most samples [default: 15]' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l confidence-target -d 'How sure the lead must be before sampling stops [default: 0.8]' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l batch-size -d 'Most samples drawn at once [default: 4]' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l models -d 'Take turns among these: MODEL, PROVIDER or PROVIDER:MODEL' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l tools -d 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l max-tool-calls -d 'Most tool calls in each sample [default: 5]' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l check -d 'A command that reads an answer and exits 0 if it is right; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l minimize -d 'A command whose last printed number is to be made lower; it runs in the copy, or reads the answer' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l maximize -d 'The same, for a number that is to be made higher' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l fail-on -d 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -s f -l file -d 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l schema -d 'Answer in JSON, by a schema\'s file or fields such as \'name, age int\'' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand vote" -s c -l continue -d 'Follow up an earlier run, with its files; by default the last to finish in this folder' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l replay -d 'Take every reply from a recording, with no key and no network' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l record -d 'Write the run to a file that --replay can run again' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l split -d 'Read context that is too long for the model in parts'
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l no-tools -d 'Use no tools'
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l verdict -d 'End with pass or fail, and findings'
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l strict -d 'Exit 1 when the answer is unsettled'
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l no-stdin -d 'Do not read piped input as context'
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l no-save -d 'Keep the run out of the store and the memory'
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand vote" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand vote" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand vote" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand vote" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l models -d 'Put it to each of these, side by side: MODEL, PROVIDER or PROVIDER:MODEL' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l tools -d 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l max-tool-calls -d 'Most tool calls [default: 10]' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l check -d 'A command that reads an answer and exits 0 if it is right; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l fail-on -d 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -s f -l file -d 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l schema -d 'Answer in JSON, by a schema\'s file or fields such as \'name, age int\'' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand ask" -s c -l continue -d 'Follow up an earlier run, with its files; by default the last to finish in this folder' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l replay -d 'Take every reply from a recording, with no key and no network' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l record -d 'Write the run to a file that --replay can run again' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l split -d 'Read context that is too long for the model in parts'
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l no-tools -d 'Use no tools'
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l verdict -d 'End with pass or fail, and findings'
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l strict -d 'Exit 1 when the answer is unsettled'
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l no-stdin -d 'Do not read piped input as context'
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l no-save -d 'Keep the run out of the store and the memory'
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand ask" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand ask" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand ask" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand ask" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l models -d 'Put it to each of these, side by side: MODEL, PROVIDER or PROVIDER:MODEL' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l tools -d 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l max-tool-calls -d 'Most tool calls [default: 10]' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l check -d 'A command that reads an answer and exits 0 if it is right; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l fail-on -d 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -s f -l file -d 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l schema -d 'Answer in JSON, by a schema\'s file or fields such as \'name, age int\'' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand direct" -s c -l continue -d 'Follow up an earlier run, with its files; by default the last to finish in this folder' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l replay -d 'Take every reply from a recording, with no key and no network' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l record -d 'Write the run to a file that --replay can run again' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l split -d 'Read context that is too long for the model in parts'
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l no-tools -d 'Use no tools'
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l verdict -d 'End with pass or fail, and findings'
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l strict -d 'Exit 1 when the answer is unsettled'
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l no-stdin -d 'Do not read piped input as context'
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l no-save -d 'Keep the run out of the store and the memory'
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand direct" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand direct" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand direct" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand direct" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l check -d 'A command that exits 0 when all is well; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l report -d 'The JUnit file that the check writes, or a folder of them' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l worker -d 'Your own agent: it runs in the copy with the task on stdin, in place of a model' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l worker-timeout -d 'Time limit of the worker in one attempt [default: 20m]' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l protect -d 'More files that a patch may not touch' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l allow -d 'Files that a patch may touch though they are protected' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l max-attempts -d 'Most attempts; unless it is set, those that leave fewer failures are not counted [default: 5]' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l jobs -d 'Attempts that run side by side; unless it is set, only a model\'s fresh ones do, three at a time' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l max-tool-calls -d 'Most tool calls in each attempt [default: 20]' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -s f -l file -d 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l replay -d 'Take every reply from a recording, with no key and no network' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l record -d 'Write the run to a file that --replay can run again' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l apply -d 'Write the patch into your files'
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l in-place -d 'Work in the tree itself, and leave it patched on success and as it was otherwise'
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l whole-functions -d 'Ask for corrected functions, in one call with no tools; the embedded model is asked so by default'
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l split -d 'Read context that is too long for the model in parts'
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l no-stdin -d 'Do not read piped input as context'
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l no-save -d 'Keep the run out of the store and the memory'
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand fix" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand fix" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand fix" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand fix" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l check -d 'A command that exits 0 when all is well; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l report -d 'The JUnit file that the check writes, or a folder of them' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l minimize -d 'A command whose last printed number is to be made lower; it runs in the copy, or reads the answer' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l maximize -d 'The same, for a number that is to be made higher' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l faster -d 'A command that is to take less time' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l worker -d 'Your own agent: it runs in the copy with the task on stdin, in place of a model' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l worker-timeout -d 'Time limit of the worker in one attempt [default: 20m]' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l protect -d 'More files that a patch may not touch' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l allow -d 'Files that a patch may touch though they are protected' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l max-attempts -d 'Most attempts [default: 8]' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l jobs -d 'Attempts that run side by side [default: 1]' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l max-tool-calls -d 'Most tool calls in each attempt [default: 20]' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -s f -l file -d 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l replay -d 'Take every reply from a recording, with no key and no network' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l record -d 'Write the run to a file that --replay can run again' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l apply -d 'Write the patch into your files'
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l in-place -d 'Work in the tree itself, and leave it patched on success and as it was otherwise'
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l cpu-time -d 'With --faster: take the processor time of the command and its children, which other load disturbs less'
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l split -d 'Read context that is too long for the model in parts'
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l no-stdin -d 'Do not read piped input as context'
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l no-save -d 'Keep the run out of the store and the memory'
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand improve" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand improve" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand improve" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand improve" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand review" -l fail-on -d 'The least severity that fails; info, low, medium, high or critical [default: high]' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l exclude -d 'Files to skip, written as in .gitignore' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l models -d 'Models that each review it all; each is MODEL, PROVIDER or PROVIDER:MODEL' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l max-probes -d 'With a check, the most changed files that get tests although no grave finding names them [default: 5]' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l max-tool-calls -d 'Most tool calls of one reviewer in one part [default: 10]' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand review" -l report -d 'The JUnit file that the check writes, or a folder of them' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l check -d 'Your tests\' command, to prove findings; it may be a check named in the config, and each grave finding then needs a test' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -s f -l file -d 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand review" -l sop -d 'Add the reviewers of a saved procedure, by its name or the path of its file' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l lens -d 'Add a reviewer, as "role: instruction"; repeat it for each' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l format -d 'How to print the findings' -r -f -a "text\t''
markdown\t''
github\t''
sarif\t''
gitlab\t''"
complete -c rtk -n "__fish_rtk_using_subcommand review" -l replay -d 'Take every reply from a recording, with no key and no network' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand review" -l record -d 'Write the run to a file that --replay can run again' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand review" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand review" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand review" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand review" -l tools -d 'Let reviewers search and read the repository'
complete -c rtk -n "__fish_rtk_using_subcommand review" -l no-refute -d 'Do not have a fresh call try to refute each finding'
complete -c rtk -n "__fish_rtk_using_subcommand review" -l no-reuse -d 'Do not take an earlier review\'s reply to a part that has not changed'
complete -c rtk -n "__fish_rtk_using_subcommand review" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand review" -l fix -d 'Hand the proven findings to `fix`, and print its patch; the review goes to stderr'
complete -c rtk -n "__fish_rtk_using_subcommand review" -l apply -d 'Write that patch into your files'
complete -c rtk -n "__fish_rtk_using_subcommand review" -l no-save -d 'Keep the run out of the store and the memory'
complete -c rtk -n "__fish_rtk_using_subcommand review" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand review" -l no-stdin -d 'Review the repository although something is piped in, as in a git hook'
complete -c rtk -n "__fish_rtk_using_subcommand review" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand review" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand review" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand review" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand review" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l check -d 'A command that exits 0 when all is well; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l report -d 'The JUnit file that the check writes, or a folder of them' -r
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l protect -d 'More files that count as the tests\' settings' -r
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l allow -d 'Tests and settings that the change is meant to loosen or remove' -r
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l format -d 'How to print the result' -r -f -a "text\t''
markdown\t''
github\t''
sarif\t''
gitlab\t''"
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l strict -d 'Exit 1 unless the change is verified'
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l no-reuse -d 'Do not take the results that an earlier run has got for the same tree'
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l no-save -d 'Keep the run out of the store'
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand verify" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand verify" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand verify" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand verify" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand chat" -s f -l file -d 'Add a file, a folder, a picture, a PDF or a page' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand chat" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand chat" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l tools -d 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch' -r
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l no-tools -d 'Use no tools'
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand chat" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand chat" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand chat" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand chat" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand think" -s t -l topic -d 'File the thought under a topic, or look only at that topic' -r
complete -c rtk -n "__fish_rtk_using_subcommand think" -s s -l search -d 'Show the thoughts that hold all these words' -r
complete -c rtk -n "__fish_rtk_using_subcommand think" -s n -l limit -d 'Show at most this many' -r
complete -c rtk -n "__fish_rtk_using_subcommand think" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand think" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand think" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand think" -s l -l list -d 'Show the latest thoughts'
complete -c rtk -n "__fish_rtk_using_subcommand think" -l clear -d 'Delete the log, or one topic of it'
complete -c rtk -n "__fish_rtk_using_subcommand think" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand think" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand think" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand think" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand think" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -f -a "start" -d 'Start a session; on a terminal it asks for what is missing and walks you through'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -f -a "step" -d 'Submit a step\'s output, and get the next step'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -f -a "undo" -d 'Take back the last step, and print what it held'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -f -a "review" -d 'Show every step and its output'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -f -a "stop" -d 'End a session for good, and print its last output'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -f -a "list" -d 'List sessions and waiting runs, newest first'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -f -a "resume" -d 'Go on with a session, or show its open step'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -f -a "run" -d 'Have a model play every role'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and not __fish_seen_subcommand_from start step undo review stop list resume run help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l mode -d 'Left out, it follows from the other flags' -r -f -a "seq\t''
chain\t''
deliberate\t''"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l role -d 'seq and chain: who is thinking' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l step -d 'chain: a step; repeat it for each' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l sop -d 'A saved procedure\'s name, or the path of its file' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l var -d 'Fill {{NAME}} in the SOP; repeat it for each' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l baseline-role -d 'deliberate: who writes the first draft' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l lens -d 'deliberate: a lens as "role: instruction"; repeat it for each' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l lenses -d 'deliberate: a file of lenses' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -s f -l file -d 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l no-stdin -d 'Do not read piped input as context'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from start" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from step" -s f -l file -d 'Read the output from a file' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from step" -l index -d 'How many steps were done before this one; sending the same step twice is then harmless' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from step" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from step" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from step" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from step" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from step" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from step" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from step" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from step" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from step" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from step" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from undo" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from undo" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from undo" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from undo" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from undo" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from undo" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from undo" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from undo" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from review" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from review" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from review" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from review" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from review" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from review" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from review" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from review" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from stop" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from stop" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from stop" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from stop" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from stop" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from stop" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from stop" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from stop" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from list" -l status -d 'Only those with this status' -r -f -a "running\t''
done\t''
stopped\t''
waiting\t''"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from list" -s n -l limit -d 'Show at most this many' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from list" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from list" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from list" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from list" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from list" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from resume" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from resume" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from resume" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from resume" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from resume" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from resume" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from resume" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from resume" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from resume" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from resume" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l mode -d 'Left out, it follows from the other flags' -r -f -a "seq\t''
chain\t''
deliberate\t''"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l role -d 'seq and chain: who is thinking' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l step -d 'chain: a step; repeat it for each' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l sop -d 'A saved procedure\'s name, or the path of its file' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l var -d 'Fill {{NAME}} in the SOP; repeat it for each' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l baseline-role -d 'deliberate: who writes the first draft' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l lens -d 'deliberate: a lens as "role: instruction"; repeat it for each' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l lenses -d 'deliberate: a file of lenses' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -s f -l file -d 'Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l schema -d 'Answer in JSON, by a schema\'s file or fields such as \'name, age int\'' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -s c -l continue -d 'Follow up an earlier run, with its files; by default the last to finish in this folder' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l replay -d 'Take every reply from a recording, with no key and no network' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l record -d 'Write the run to a file that --replay can run again' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l max-steps -d 'Most steps in seq mode [default: 10]' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l tools -d 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l max-tool-calls -d 'Most tool calls [default: 10]' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l check -d 'A command that reads an answer and exits 0 if it is right; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l fail-on -d 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l no-stdin -d 'Do not read piped input as context'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l no-save -d 'Keep the run out of the store and the memory'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l split -d 'Read context that is too long for the model in parts'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l no-tools -d 'Use no tools'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l verdict -d 'End with pass or fail, and findings'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l strict -d 'Exit 1 when the answer is unsettled'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from run" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from help" -f -a "start" -d 'Start a session; on a terminal it asks for what is missing and walks you through'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from help" -f -a "step" -d 'Submit a step\'s output, and get the next step'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from help" -f -a "undo" -d 'Take back the last step, and print what it held'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from help" -f -a "review" -d 'Show every step and its output'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from help" -f -a "stop" -d 'End a session for good, and print its last output'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from help" -f -a "list" -d 'List sessions and waiting runs, newest first'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from help" -f -a "resume" -d 'Go on with a session, or show its open step'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from help" -f -a "run" -d 'Have a model play every role'
complete -c rtk -n "__fish_rtk_using_subcommand forge; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -f -a "save" -d 'Save an SOP, or update the one of that name'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -f -a "list" -d 'List the SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -f -a "get" -d 'Print an SOP, as a file that `save -f` reads'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -f -a "export" -d 'Write an SOP as an Agent Skill, which has the agent go through forge'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -f -a "edit" -d 'Open an SOP in your editor; a built-in one becomes your own'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -f -a "delete" -d 'Delete an SOP; a built-in one stays deleted through upgrades'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and not __fish_seen_subcommand_from save list get export edit delete help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -l step -d 'A step; repeat it for each' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -l lens -d 'Instead of steps, a lens as "role: instruction"; repeat it for each' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -l baseline-role -d 'Who writes the draft that the lenses rewrite' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -s d -l description -d 'When to use it' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -l category -d 'Its category' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -l tag -l tags -d 'Its tags' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -l project -d 'The project that it belongs to' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -l source -d 'Where it came from' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -s f -l file -d 'Start from this TOML, YAML, JSON or Markdown file, or a skill; `-` is stdin' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -l lines -d 'The lines of that page on which its steps begin, such as 3,8-12' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -l local -d 'Save it in the repository\'s .reasoning-tools/sops/'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from save" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from list" -l category -d 'Only this category' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from list" -l tag -d 'Only those with this tag' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from list" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from list" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from list" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from list" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from list" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from get" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from get" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from get" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from get" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from get" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from get" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from get" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from get" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from export" -l skill -d 'The folder of skills; the file is DIR/NAME/SKILL.md' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from export" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from export" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from export" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from export" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from export" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from export" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from export" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from export" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from edit" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from edit" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from edit" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from edit" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from edit" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from edit" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from edit" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from edit" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from delete" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from delete" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from delete" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from delete" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from delete" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from delete" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from delete" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from delete" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from help" -f -a "save" -d 'Save an SOP, or update the one of that name'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from help" -f -a "list" -d 'List the SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from help" -f -a "get" -d 'Print an SOP, as a file that `save -f` reads'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from help" -f -a "export" -d 'Write an SOP as an Agent Skill, which has the agent go through forge'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from help" -f -a "edit" -d 'Open an SOP in your editor; a built-in one becomes your own'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from help" -f -a "delete" -d 'Delete an SOP; a built-in one stays deleted through upgrades'
complete -c rtk -n "__fish_rtk_using_subcommand sop; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall start stop help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall start stop help" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall start stop help" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall start stop help" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall start stop help" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall start stop help" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall start stop help" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall start stop help" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall start stop help" -f -a "install" -d 'Add the hook to an agent\'s settings in this folder'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall start stop help" -f -a "uninstall" -d 'Take it out again'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall start stop help" -f -a "start" -d 'What the agent runs at each prompt: notes the files, so that earlier work is not laid to it'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall start stop help" -f -a "stop" -d 'What the agent runs at the end: reads its JSON, and says whether it may stop'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall start stop help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from install" -l check -d 'The tests, run from this folder; left out, only forge sessions hold the agent' -r
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from install" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from install" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from install" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from install" -l user -d 'Your own settings, which hold in every project'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from install" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from install" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from install" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from install" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from install" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l user -d 'Your own settings, which hold in every project'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from start" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from start" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from start" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from start" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from start" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from start" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from start" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from start" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from stop" -l check -d 'The tests that the agent\'s work must not break or weaken' -r
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from stop" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from stop" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from stop" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from stop" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from stop" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from stop" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from stop" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from stop" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "install" -d 'Add the hook to an agent\'s settings in this folder'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "uninstall" -d 'Take it out again'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "start" -d 'What the agent runs at each prompt: notes the files, so that earlier work is not laid to it'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "stop" -d 'What the agent runs at the end: reads its JSON, and says whether it may stop'
complete -c rtk -n "__fish_rtk_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -f -a "list" -d 'List runs and forge sessions, newest first'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -f -a "show" -d 'Show a run or a forge session'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -f -a "resume" -d 'Go on with a stopped run; what it has paid for costs nothing'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -f -a "apply" -d 'Write the patch of a fix or an improve into its project; if it has not succeeded, its best attempt'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -f -a "delete" -d 'Delete one run or forge session'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -f -a "prune" -d 'Delete old runs, but no unfinished session or conversation that has gone on'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and not __fish_seen_subcommand_from list show resume apply delete prune help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from list" -s s -l search -d 'Only those whose problem or answer holds all these words' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from list" -l status -d 'Only those with this status' -r -f -a "verified\t''
answered\t''
unsettled\t''
waiting\t''
running\t''
stopped\t''
failed\t''
done\t''"
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from list" -l algorithm -l strategy -d 'Only this strategy, or `forge` for sessions' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from list" -l since -d 'Only those started since then, as 2027-01-31 or 7d' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from list" -s n -l limit -d 'Show at most this many' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from list" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from list" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from list" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from list" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from list" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from show" -l format -d 'How to show it' -r -f -a "text\t''
json\t''
markdown\t''
mermaid\t''
dot\t''
html\t''"
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from show" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from show" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from show" -l prompts -d 'Add what was sent to the model, and its raw replies'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from show" -l answer -d 'Print only its answer'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from show" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from show" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from show" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from show" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l format -d 'For a review: how to print the findings' -r -f -a "text\t''
markdown\t''
github\t''
sarif\t''
gitlab\t''"
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l record -d 'Write the run to a file that --replay can run again' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l fallback -d 'Providers to try next, in order' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l check -d 'A command that reads an answer and exits 0 if it is right; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l report -d 'The JUnit file that the check writes, or a folder of them' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l max-attempts -d 'For an unsettled or stopped fix or improve: make this many more attempts' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l jsonl -d 'Print one event a line as JSON, and the outcome last'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l split -d 'Read context that is too long for the model in parts'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from resume" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from apply" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from apply" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from apply" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from apply" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from apply" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from apply" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from apply" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from apply" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from delete" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from delete" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from delete" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from delete" -l follow-ups -d 'Delete the runs that followed it up too; they hold its text'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from delete" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from delete" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from delete" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from delete" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from delete" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from prune" -l older-than -d 'Delete those not touched for this long, such as 30d' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from prune" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from prune" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from prune" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from prune" -l dry-run -d 'Only say how many would go'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from prune" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from prune" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from prune" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from prune" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from prune" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from help" -f -a "list" -d 'List runs and forge sessions, newest first'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from help" -f -a "show" -d 'Show a run or a forge session'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from help" -f -a "resume" -d 'Go on with a stopped run; what it has paid for costs nothing'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from help" -f -a "apply" -d 'Write the patch of a fix or an improve into its project; if it has not succeeded, its best attempt'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from help" -f -a "delete" -d 'Delete one run or forge session'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from help" -f -a "prune" -d 'Delete old runs, but no unfinished session or conversation that has gone on'
complete -c rtk -n "__fish_rtk_using_subcommand runs; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand usage" -l by -d 'What a line is for' -r -f -a "day\t''
model\t''
command\t''"
complete -c rtk -n "__fish_rtk_using_subcommand usage" -l since -d 'The first day, as 2027-01-31 or 7d; left out, the first of this month' -r
complete -c rtk -n "__fish_rtk_using_subcommand usage" -l until -d 'The last day; left out, today' -r
complete -c rtk -n "__fish_rtk_using_subcommand usage" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand usage" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand usage" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand usage" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand usage" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand usage" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand usage" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand usage" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand setup" -s m -l model -d 'Its model; left out, it is asked for' -r
complete -c rtk -n "__fish_rtk_using_subcommand setup" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand setup" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand setup" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand setup" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand setup" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand setup" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand setup" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand setup" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and not __fish_seen_subcommand_from test models reset help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand providers; and not __fish_seen_subcommand_from test models reset help" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand providers; and not __fish_seen_subcommand_from test models reset help" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand providers; and not __fish_seen_subcommand_from test models reset help" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and not __fish_seen_subcommand_from test models reset help" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and not __fish_seen_subcommand_from test models reset help" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and not __fish_seen_subcommand_from test models reset help" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and not __fish_seen_subcommand_from test models reset help" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and not __fish_seen_subcommand_from test models reset help" -f -a "test" -d 'Make one small call, and say what is wrong'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and not __fish_seen_subcommand_from test models reset help" -f -a "models" -d 'List the models on offer'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and not __fish_seen_subcommand_from test models reset help" -f -a "reset" -d 'Forget a provider\'s record, and what its server refused'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and not __fish_seen_subcommand_from test models reset help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from test" -s p -l provider -d 'The same, as a flag' -r
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from test" -s m -l model -d 'The model to try' -r
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from test" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from test" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from test" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from test" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from test" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from test" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from test" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from test" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from models" -s p -l provider -d 'The same, as a flag' -r
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from models" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from models" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from models" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from models" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from models" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from models" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from models" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from models" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from reset" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from reset" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from reset" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from reset" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from reset" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from reset" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from reset" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from reset" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from help" -f -a "test" -d 'Make one small call, and say what is wrong'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from help" -f -a "models" -d 'List the models on offer'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from help" -f -a "reset" -d 'Forget a provider\'s record, and what its server refused'
complete -c rtk -n "__fish_rtk_using_subcommand providers; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and not __fish_seen_subcommand_from stats list search forget help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand memory; and not __fish_seen_subcommand_from stats list search forget help" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand memory; and not __fish_seen_subcommand_from stats list search forget help" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand memory; and not __fish_seen_subcommand_from stats list search forget help" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and not __fish_seen_subcommand_from stats list search forget help" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and not __fish_seen_subcommand_from stats list search forget help" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and not __fish_seen_subcommand_from stats list search forget help" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and not __fish_seen_subcommand_from stats list search forget help" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and not __fish_seen_subcommand_from stats list search forget help" -f -a "stats" -d 'Count the episodes'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and not __fish_seen_subcommand_from stats list search forget help" -f -a "list" -d 'List the latest episodes'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and not __fish_seen_subcommand_from stats list search forget help" -f -a "search" -d 'Show the lessons from problems like this one, in every project'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and not __fish_seen_subcommand_from stats list search forget help" -f -a "forget" -d 'Delete an episode, or all of them'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and not __fish_seen_subcommand_from stats list search forget help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from stats" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from stats" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from stats" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from stats" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from stats" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from stats" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from stats" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from stats" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from list" -s n -l limit -d 'Show at most this many' -r
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from list" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from list" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from list" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from list" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from list" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from search" -s n -l limit -d 'Show at most this many' -r
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from search" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from search" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from search" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from search" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from search" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from search" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from search" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from search" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from forget" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from forget" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from forget" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from forget" -l all -d 'Delete every episode'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from forget" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from forget" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from forget" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from forget" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from forget" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from help" -f -a "stats" -d 'Count the episodes'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from help" -f -a "list" -d 'List the latest episodes'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from help" -f -a "search" -d 'Show the lessons from problems like this one, in every project'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from help" -f -a "forget" -d 'Delete an episode, or all of them'
complete -c rtk -n "__fish_rtk_using_subcommand memory; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l expected -d 'The column of right answers, if it has no usual name' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l first-option -d 'The number of the first option, where right answers are such numbers' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l judge -d 'A model that grades what cannot be told by comparing: MODEL, PROVIDER or PROVIDER:MODEL' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l rubric -d 'What a good answer does; the judge, or else the usual model, holds each one to it' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l template -d 'What to ask of each row; {{column}} stands for its cell. Several are compared' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -s s -l strategies -d 'What to compare: direct, sequential, got, reflexion, dialectic, vote, program, auto' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -s m -l model -l models -d 'Models to compare, each as MODEL, PROVIDER or PROVIDER:MODEL' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l sheet -d 'The sheet to read, of a workbook that has several' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l set -d 'Set a parameter of a strategy, such as max_samples=5' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -s n -l limit -d 'Use only the first N rows' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -s j -l jobs -d 'Runs at once' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l repeat -d 'Run each task this many times' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l min-accuracy -d 'Exit 1 unless every strategy reaches this, from 0 to 1 or as a percentage such as 80%' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l junit -d 'Write a JUnit report' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l html -d 'Write a page with accuracy against cost, and each task\'s run' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand eval" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l tools -d 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l check -d 'A command that reads an answer and exits 0 if it is right; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l parallel-checks -d 'Run as many checks at once as --jobs, and not one at a time'
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l fresh -d 'Ask again, instead of reusing stored results'
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l share-check -d 'Let the strategies use the check too, and not only be graded by it'
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l no-tools -d 'Use no tools'
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand eval" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand eval" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand eval" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand eval" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand batch" -s o -l output -d 'Write the table here, as .csv, .tsv, .xlsx or .jsonl' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand batch" -s s -l strategy -d 'ask, sequential, got, reflexion, dialectic, vote or auto' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l sop -d 'Take each row through a saved procedure instead; by its name or its file' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -s f -l file -d 'Add a file, a folder or a glob as context for every row' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l schema -d 'Add a column for each field, as in \'name, age int\'; or for those of a JSON Schema\'s file' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l choices -d 'Each answer must be one of these, with commas' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l template -d 'What to ask of each row; {{column}} stands for its cell' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l sheet -d 'The sheet to read, of a workbook that has several' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l set -d 'Set a parameter of a strategy, such as max_samples=5' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -s n -l limit -d 'Use only the first N rows' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -s j -l jobs -d 'Runs at once' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -s p -l provider -d 'zai, groq, deepseek, openrouter, together, anthropic, openai, gemini, azure, ollama, local, or your own' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -s m -l model -d 'A model, PROVIDER:MODEL or an alias' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l escalate -d 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l reasoning-effort -d 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l temperature -d 'Temperature of every call, from 0 to 2' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l max-tokens -d 'Output limit of each call' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l system -d 'Standing instructions for every call; @FILE reads them' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l tools -d 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l check -d 'A command that reads an answer and exits 0 if it is right; or a check named in the config' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l check-timeout -d 'Time limit of one check' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l max-calls -d 'Most requests, retries included' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l max-total-tokens -d 'Most tokens, sent and received' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l max-cost -d 'Most dollars' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l timeout -d 'Most time, such as 90s or 5m' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l dry-run -d 'Show the first prompt and the likely cost; ask nothing'
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l parallel-checks -d 'Run as many checks at once as --jobs, and not one at a time'
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l fresh -d 'Ask again, instead of reusing stored results'
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l no-tools -d 'Use no tools'
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand batch" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand batch" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand batch" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand batch" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand tool" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand tool" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand tool" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand tool" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand tool" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand tool" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand tool" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand tool" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -f -a "init" -d 'Print a sample file with every setting commented out'
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -f -a "set" -d 'Change one setting in your own file, or in the one that --config names'
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -f -a "edit" -d 'Open that file in your editor, and check it afterwards'
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -f -a "show" -d 'Show each value and where it came from'
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -f -a "path" -d 'Show where rtk looks for files and keeps its data'
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -f -a "trust" -d 'Accept the working folder\'s config file and the commands in the repository\'s SOPs, as they are now'
complete -c rtk -n "__fish_rtk_using_subcommand config; and not __fish_seen_subcommand_from init set edit show path trust help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from init" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from init" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from init" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from init" -l yaml -d 'YAML instead of TOML'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from init" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from init" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from init" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from init" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from init" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from set" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from set" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from set" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from set" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from set" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from set" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from set" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from set" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from edit" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from edit" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from edit" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from edit" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from edit" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from edit" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from edit" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from edit" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from show" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from show" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from show" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from show" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from show" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from show" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from path" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from path" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from path" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from path" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from path" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from path" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from path" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from path" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from trust" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from trust" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from trust" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from trust" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from trust" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from trust" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from trust" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from trust" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from help" -f -a "init" -d 'Print a sample file with every setting commented out'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from help" -f -a "set" -d 'Change one setting in your own file, or in the one that --config names'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from help" -f -a "edit" -d 'Open that file in your editor, and check it afterwards'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from help" -f -a "show" -d 'Show each value and where it came from'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from help" -f -a "path" -d 'Show where rtk looks for files and keeps its data'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from help" -f -a "trust" -d 'Accept the working folder\'s config file and the commands in the repository\'s SOPs, as they are now'
complete -c rtk -n "__fish_rtk_using_subcommand config; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand import" -l forge -d 'forge-think\'s folder [default: ~/.forge-mcp]' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand import" -l memory -d 'The old lessons [default: ~/.local/share/reasoning-tools/memory.json]' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand import" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand import" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand import" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand import" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand import" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand import" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand import" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand import" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l transport -d 'stdio, sse, http or dual; by default dual if a port or host is given or stdin is a terminal, else stdio [env: MCP_TRANSPORT]' -r
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l host -d 'The address to listen on; any but loopback needs MCP_AUTH_TOKEN [env: MCP_HOST] [default: 127.0.0.1]' -r
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l port -d 'The port; 0 takes a free one [env: MCP_PORT] [default: 9847]' -r
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l base-url -d 'The address that clients use; for a server behind a proxy [env: MCP_BASE_URL]' -r
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l http-path -d 'The path of the streamable HTTP endpoint [env: MCP_HTTP_PATH] [default: /mcp]' -r
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l allow-host -d 'Accept this name in the Host and Origin headers too [env: MCP_ALLOW_HOSTS]' -r
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l toolsets -d 'Offer only these tools' -r -f -a "reason\t''
think\t''
forge\t''
sequential\t''"
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l root -d 'A folder in which clients may name files; by default the client\'s roots or the working folder, and over a network none' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l max-wait -d 'How long a call waits for a run before it returns `running`' -r
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l max-runs -d 'Most runs at once' -r
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l max-connections -d 'Most open connections' -r
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l allow-write -d 'Let checks write to this folder too' -r -f -a "(__fish_complete_directories)"
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l no-sandbox -d 'Run checks with all your rights'
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand serve" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand serve" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand serve" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand serve" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand mcp-config" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand mcp-config" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand mcp-config" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand mcp-config" -l install -d 'Merge the entry into its settings, and add a skill that says when to use rtk'
complete -c rtk -n "__fish_rtk_using_subcommand mcp-config" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand mcp-config" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand mcp-config" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand mcp-config" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand mcp-config" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand completions" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c rtk -n "__fish_rtk_using_subcommand completions" -l config -d 'Read this config file too' -r -F
complete -c rtk -n "__fish_rtk_using_subcommand completions" -l encoding -d 'Read input in this encoding, such as gbk, instead of detecting it' -r
complete -c rtk -n "__fish_rtk_using_subcommand completions" -l json -d 'Print the result as JSON'
complete -c rtk -n "__fish_rtk_using_subcommand completions" -s q -l quiet -d 'Show only warnings and errors on stderr'
complete -c rtk -n "__fish_rtk_using_subcommand completions" -s v -l verbose -d 'Show thoughts in full'
complete -c rtk -n "__fish_rtk_using_subcommand completions" -l no-project-files -d 'Ignore the working folder\'s config file and SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand completions" -s h -l help -d 'Print help'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "auto" -d 'Answer in one call, and do more only where that pays'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "sequential" -d 'Think in numbered steps that may revise earlier ones'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "got" -d 'Search a graph of branching and merging thoughts'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "reflexion" -d 'Attempt, judge, learn a lesson and try again'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "dialectic" -d 'Debate by thesis, antithesis and synthesis'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "vote" -d 'Sample until the answers agree, or one passes the check'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "ask" -d 'Make one plain call'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "fix" -d 'Change a copy of this project until a check passes'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "improve" -d 'Change a copy of this project until a number is really better'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "review" -d 'Find a change\'s faults, each at its line, and pass or fail it'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "verify" -d 'Show what the tests prove about a change, with no model'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "chat" -d 'Hold a conversation, in which any strategy can take a turn'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "think" -d 'Append a thought to a lasting log; no model is called'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "forge" -d 'Hold yourself, an agent or a model to a sequence of steps'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "sop" -d 'Keep a library of standard operating procedures'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "hook" -d 'Keep an agent from stopping while its work fails'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "runs" -d 'List, show, resume, apply and delete stored runs'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "usage" -d 'Show the calls, tokens and dollars that you have spent'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "setup" -d 'Connect a provider: its key, its model and a test'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "providers" -d 'Show the providers and their record, or test one'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "memory" -d 'Look at and prune the lessons that reflexion keeps'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "eval" -d 'Measure whether a strategy earns its calls, on your own tasks'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "batch" -d 'Ask about each row of a table, and add the answers to it'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "tool" -d 'Run one of the model\'s tools by hand, or list them'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "config" -d 'Show and change the settings'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "import" -d 'Bring in the data of the tools that rtk replaces'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "serve" -d 'Serve the same tools over MCP'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "mcp-config" -d 'Add rtk to an editor or agent, or print the entry that does'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "completions" -d 'Print a shell\'s completion script'
complete -c rtk -n "__fish_rtk_using_subcommand help; and not __fish_seen_subcommand_from auto sequential got reflexion dialectic vote ask fix improve review verify chat think forge sop hook runs usage setup providers memory eval batch tool config import serve mcp-config completions help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from forge" -f -a "start" -d 'Start a session; on a terminal it asks for what is missing and walks you through'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from forge" -f -a "step" -d 'Submit a step\'s output, and get the next step'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from forge" -f -a "undo" -d 'Take back the last step, and print what it held'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from forge" -f -a "review" -d 'Show every step and its output'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from forge" -f -a "stop" -d 'End a session for good, and print its last output'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from forge" -f -a "list" -d 'List sessions and waiting runs, newest first'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from forge" -f -a "resume" -d 'Go on with a session, or show its open step'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from forge" -f -a "run" -d 'Have a model play every role'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from sop" -f -a "save" -d 'Save an SOP, or update the one of that name'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from sop" -f -a "list" -d 'List the SOPs'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from sop" -f -a "get" -d 'Print an SOP, as a file that `save -f` reads'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from sop" -f -a "export" -d 'Write an SOP as an Agent Skill, which has the agent go through forge'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from sop" -f -a "edit" -d 'Open an SOP in your editor; a built-in one becomes your own'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from sop" -f -a "delete" -d 'Delete an SOP; a built-in one stays deleted through upgrades'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from hook" -f -a "install" -d 'Add the hook to an agent\'s settings in this folder'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from hook" -f -a "uninstall" -d 'Take it out again'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from hook" -f -a "start" -d 'What the agent runs at each prompt: notes the files, so that earlier work is not laid to it'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from hook" -f -a "stop" -d 'What the agent runs at the end: reads its JSON, and says whether it may stop'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from runs" -f -a "list" -d 'List runs and forge sessions, newest first'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from runs" -f -a "show" -d 'Show a run or a forge session'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from runs" -f -a "resume" -d 'Go on with a stopped run; what it has paid for costs nothing'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from runs" -f -a "apply" -d 'Write the patch of a fix or an improve into its project; if it has not succeeded, its best attempt'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from runs" -f -a "delete" -d 'Delete one run or forge session'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from runs" -f -a "prune" -d 'Delete old runs, but no unfinished session or conversation that has gone on'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from providers" -f -a "test" -d 'Make one small call, and say what is wrong'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from providers" -f -a "models" -d 'List the models on offer'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from providers" -f -a "reset" -d 'Forget a provider\'s record, and what its server refused'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "stats" -d 'Count the episodes'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "list" -d 'List the latest episodes'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "search" -d 'Show the lessons from problems like this one, in every project'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "forget" -d 'Delete an episode, or all of them'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from config" -f -a "init" -d 'Print a sample file with every setting commented out'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from config" -f -a "set" -d 'Change one setting in your own file, or in the one that --config names'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from config" -f -a "edit" -d 'Open that file in your editor, and check it afterwards'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from config" -f -a "show" -d 'Show each value and where it came from'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from config" -f -a "path" -d 'Show where rtk looks for files and keeps its data'
complete -c rtk -n "__fish_rtk_using_subcommand help; and __fish_seen_subcommand_from config" -f -a "trust" -d 'Accept the working folder\'s config file and the commands in the repository\'s SOPs, as they are now'
