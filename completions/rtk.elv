
use builtin;
use str;

set edit:completion:arg-completer[rtk] = {|@words|
    fn spaces {|n|
        builtin:repeat $n ' ' | str:join ''
    }
    fn cand {|text desc|
        edit:complex-candidate $text &display=$text' '(spaces (- 14 (wcswidth $text)))$desc
    }
    var command = 'rtk'
    for word $words[1..-1] {
        if (str:has-prefix $word '-') {
            break
        }
        set command = $command';'$word
    }
    var completions = [
        &'rtk'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
            cand -V 'Print version'
            cand --version 'Print version'
            cand auto 'Pick a strategy, say why, and run it'
            cand sequential 'Think in numbered steps that may revise earlier ones'
            cand seq 'Think in numbered steps that may revise earlier ones'
            cand got 'Search a graph of branching and merging thoughts'
            cand reflexion 'Attempt, judge, learn a lesson and try again'
            cand dialectic 'Debate by thesis, antithesis and synthesis'
            cand vote 'Sample until the answers agree, or one passes the check'
            cand ask 'Make one plain call'
            cand direct 'Make one plain call'
            cand fix 'Change a copy of this project until a check passes, and print the patch'
            cand improve 'Change a copy of this project until a number is really better, and print the patch'
            cand think 'Append a thought to a lasting log; no model is called'
            cand forge 'Hold yourself, an agent or a model to a sequence of steps'
            cand sop 'Keep a library of standard operating procedures'
            cand runs 'List, show, resume and prune stored runs'
            cand providers 'Show the providers and their record, or test one'
            cand memory 'Look at and prune the lessons that reflexion keeps'
            cand eval 'Measure whether a strategy earns its calls, on your tasks and your model'
            cand tool 'Run one of the model''s tools by hand, or list them'
            cand config 'Make, inspect and trust config files'
            cand import 'Bring in sessions, SOPs and lessons from the tools that rtk replaces'
            cand serve 'Serve the same tools over MCP'
            cand mcp-config 'Print the entry that adds rtk to an editor or agent'
            cand completions 'Print a shell''s completion script'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'rtk;auto'= {
            cand -p 'Who does the thinking'
            cand --provider 'Who does the thinking'
            cand -m 'The provider''s model'
            cand --model 'The provider''s model'
            cand --fallback 'Providers to try next, in order'
            cand --escalate 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled'
            cand --reasoning-effort 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]'
            cand --max-tokens 'Output limit of each call'
            cand --system 'Standing instructions for every call'
            cand --tools 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch'
            cand --max-tool-calls 'Most tool calls [default: 10]'
            cand --check 'A command, or a check named in the config, that reads an answer and exits 0 if it is right'
            cand --check-timeout 'Time limit of one check'
            cand --fail-on 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]'
            cand --max-calls 'Most requests, retries included'
            cand --max-total-tokens 'Most tokens, sent and received'
            cand --max-cost 'Most dollars'
            cand --timeout 'Most time, such as 90s or 5m'
            cand -f 'Add a file as context; `-` is stdin, however long it takes'
            cand --file 'Add a file as context; `-` is stdin, however long it takes'
            cand --schema 'The answer must be JSON that fits this JSON Schema'
            cand -c 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --continue 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --replay 'Take every reply from a recording, with no key and no network'
            cand --record 'Write the run to a file that --replay can run again'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --quick-select 'Choose by cue words alone, and never ask the model'
            cand --no-tools 'Use no tools'
            cand --verdict 'End with pass or fail, and findings'
            cand --strict 'Exit 1 when the answer is unsettled'
            cand --no-stdin 'Do not read piped input as context'
            cand --no-save 'Keep the run out of the store and the memory'
            cand --jsonl 'Print one event a line as JSON, and the outcome last'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;sequential'= {
            cand --max-thoughts 'Most thoughts [default: 10]'
            cand -p 'Who does the thinking'
            cand --provider 'Who does the thinking'
            cand -m 'The provider''s model'
            cand --model 'The provider''s model'
            cand --fallback 'Providers to try next, in order'
            cand --escalate 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled'
            cand --reasoning-effort 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]'
            cand --max-tokens 'Output limit of each call'
            cand --system 'Standing instructions for every call'
            cand --tools 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch'
            cand --max-tool-calls 'Most tool calls [default: 10]'
            cand --check 'A command, or a check named in the config, that reads an answer and exits 0 if it is right'
            cand --check-timeout 'Time limit of one check'
            cand --fail-on 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]'
            cand --max-calls 'Most requests, retries included'
            cand --max-total-tokens 'Most tokens, sent and received'
            cand --max-cost 'Most dollars'
            cand --timeout 'Most time, such as 90s or 5m'
            cand -f 'Add a file as context; `-` is stdin, however long it takes'
            cand --file 'Add a file as context; `-` is stdin, however long it takes'
            cand --schema 'The answer must be JSON that fits this JSON Schema'
            cand -c 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --continue 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --replay 'Take every reply from a recording, with no key and no network'
            cand --record 'Write the run to a file that --replay can run again'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --no-tools 'Use no tools'
            cand --verdict 'End with pass or fail, and findings'
            cand --strict 'Exit 1 when the answer is unsettled'
            cand --no-stdin 'Do not read piped input as context'
            cand --no-save 'Keep the run out of the store and the memory'
            cand --jsonl 'Print one event a line as JSON, and the outcome last'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;seq'= {
            cand --max-thoughts 'Most thoughts [default: 10]'
            cand -p 'Who does the thinking'
            cand --provider 'Who does the thinking'
            cand -m 'The provider''s model'
            cand --model 'The provider''s model'
            cand --fallback 'Providers to try next, in order'
            cand --escalate 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled'
            cand --reasoning-effort 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]'
            cand --max-tokens 'Output limit of each call'
            cand --system 'Standing instructions for every call'
            cand --tools 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch'
            cand --max-tool-calls 'Most tool calls [default: 10]'
            cand --check 'A command, or a check named in the config, that reads an answer and exits 0 if it is right'
            cand --check-timeout 'Time limit of one check'
            cand --fail-on 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]'
            cand --max-calls 'Most requests, retries included'
            cand --max-total-tokens 'Most tokens, sent and received'
            cand --max-cost 'Most dollars'
            cand --timeout 'Most time, such as 90s or 5m'
            cand -f 'Add a file as context; `-` is stdin, however long it takes'
            cand --file 'Add a file as context; `-` is stdin, however long it takes'
            cand --schema 'The answer must be JSON that fits this JSON Schema'
            cand -c 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --continue 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --replay 'Take every reply from a recording, with no key and no network'
            cand --record 'Write the run to a file that --replay can run again'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --no-tools 'Use no tools'
            cand --verdict 'End with pass or fail, and findings'
            cand --strict 'Exit 1 when the answer is unsettled'
            cand --no-stdin 'Do not read piped input as context'
            cand --no-save 'Keep the run out of the store and the memory'
            cand --jsonl 'Print one event a line as JSON, and the outcome last'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;got'= {
            cand --branching-factor 'Thoughts that each expansion proposes [default: 3]'
            cand --max-nodes 'Most nodes, counting the root and merged thoughts [default: 30]'
            cand --max-depth 'Most steps in one path [default: 8]'
            cand --merge-threshold 'How alike two thoughts must be to merge [default: 0.7]'
            cand --confidence-target 'The score at which an answer ends the search, when there is no check [default: 0.85]'
            cand --batch-size 'Most nodes expanded at once [default: 8]'
            cand -p 'Who does the thinking'
            cand --provider 'Who does the thinking'
            cand -m 'The provider''s model'
            cand --model 'The provider''s model'
            cand --fallback 'Providers to try next, in order'
            cand --escalate 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled'
            cand --reasoning-effort 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]'
            cand --max-tokens 'Output limit of each call'
            cand --system 'Standing instructions for every call'
            cand --tools 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch'
            cand --max-tool-calls 'Most tool calls [default: 10]'
            cand --check 'A command, or a check named in the config, that reads an answer and exits 0 if it is right'
            cand --check-timeout 'Time limit of one check'
            cand --fail-on 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]'
            cand --max-calls 'Most requests, retries included'
            cand --max-total-tokens 'Most tokens, sent and received'
            cand --max-cost 'Most dollars'
            cand --timeout 'Most time, such as 90s or 5m'
            cand -f 'Add a file as context; `-` is stdin, however long it takes'
            cand --file 'Add a file as context; `-` is stdin, however long it takes'
            cand --schema 'The answer must be JSON that fits this JSON Schema'
            cand -c 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --continue 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --replay 'Take every reply from a recording, with no key and no network'
            cand --record 'Write the run to a file that --replay can run again'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --no-merging 'Do not merge thoughts that arrive at the same point'
            cand --no-tools 'Use no tools'
            cand --verdict 'End with pass or fail, and findings'
            cand --strict 'Exit 1 when the answer is unsettled'
            cand --no-stdin 'Do not read piped input as context'
            cand --no-save 'Keep the run out of the store and the memory'
            cand --jsonl 'Print one event a line as JSON, and the outcome last'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;reflexion'= {
            cand --max-attempts 'Most attempts [default: 3]'
            cand --confidence-target 'The score at which an attempt is accepted, when there is no check [default: 0.8]'
            cand -p 'Who does the thinking'
            cand --provider 'Who does the thinking'
            cand -m 'The provider''s model'
            cand --model 'The provider''s model'
            cand --fallback 'Providers to try next, in order'
            cand --escalate 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled'
            cand --reasoning-effort 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]'
            cand --max-tokens 'Output limit of each call'
            cand --system 'Standing instructions for every call'
            cand --tools 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch'
            cand --max-tool-calls 'Most tool calls in each attempt [default: 5]'
            cand --check 'A command, or a check named in the config, that reads an answer and exits 0 if it is right'
            cand --check-timeout 'Time limit of one check'
            cand --minimize 'A command whose last printed number is to be made lower; a text answer is on its stdin'
            cand --maximize 'The same, for a number that is to be made higher'
            cand --fail-on 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]'
            cand --max-calls 'Most requests, retries included'
            cand --max-total-tokens 'Most tokens, sent and received'
            cand --max-cost 'Most dollars'
            cand --timeout 'Most time, such as 90s or 5m'
            cand -f 'Add a file as context; `-` is stdin, however long it takes'
            cand --file 'Add a file as context; `-` is stdin, however long it takes'
            cand --schema 'The answer must be JSON that fits this JSON Schema'
            cand -c 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --continue 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --replay 'Take every reply from a recording, with no key and no network'
            cand --record 'Write the run to a file that --replay can run again'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --no-memory 'Do not recall lessons from similar past problems'
            cand --no-tools 'Use no tools'
            cand --verdict 'End with pass or fail, and findings'
            cand --strict 'Exit 1 when the answer is unsettled'
            cand --no-stdin 'Do not read piped input as context'
            cand --no-save 'Keep the run out of the store and the memory'
            cand --jsonl 'Print one event a line as JSON, and the outcome last'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;dialectic'= {
            cand --max-rounds 'Most rounds [default: 5]'
            cand --confidence-target 'The score at which a synthesis is accepted [default: 0.85]'
            cand --thesis-model 'Model for the thesis'
            cand --antithesis-model 'Model for the antithesis'
            cand --synthesis-model 'Model for the synthesis'
            cand -p 'Who does the thinking'
            cand --provider 'Who does the thinking'
            cand -m 'The provider''s model'
            cand --model 'The provider''s model'
            cand --fallback 'Providers to try next, in order'
            cand --escalate 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled'
            cand --reasoning-effort 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]'
            cand --max-tokens 'Output limit of each call'
            cand --system 'Standing instructions for every call'
            cand --tools 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch'
            cand --max-tool-calls 'Most tool calls [default: 10]'
            cand --check 'A command, or a check named in the config, that reads an answer and exits 0 if it is right'
            cand --check-timeout 'Time limit of one check'
            cand --fail-on 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]'
            cand --max-calls 'Most requests, retries included'
            cand --max-total-tokens 'Most tokens, sent and received'
            cand --max-cost 'Most dollars'
            cand --timeout 'Most time, such as 90s or 5m'
            cand -f 'Add a file as context; `-` is stdin, however long it takes'
            cand --file 'Add a file as context; `-` is stdin, however long it takes'
            cand --schema 'The answer must be JSON that fits this JSON Schema'
            cand -c 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --continue 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --replay 'Take every reply from a recording, with no key and no network'
            cand --record 'Write the run to a file that --replay can run again'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --fast-mode 'Argue all three sides in one call, without verification'
            cand --no-tools 'Use no tools'
            cand --verdict 'End with pass or fail, and findings'
            cand --strict 'Exit 1 when the answer is unsettled'
            cand --no-stdin 'Do not read piped input as context'
            cand --no-save 'Keep the run out of the store and the memory'
            cand --jsonl 'Print one event a line as JSON, and the outcome last'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;vote'= {
            cand --max-samples 'Most samples [default: 15]'
            cand --confidence-target 'How sure the lead must be before sampling stops [default: 0.95]'
            cand --batch-size 'Most samples drawn at once [default: 4]'
            cand --models 'Take turns among these: MODEL, PROVIDER or PROVIDER:MODEL'
            cand -p 'Who does the thinking'
            cand --provider 'Who does the thinking'
            cand -m 'The provider''s model'
            cand --model 'The provider''s model'
            cand --fallback 'Providers to try next, in order'
            cand --escalate 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled'
            cand --reasoning-effort 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]'
            cand --max-tokens 'Output limit of each call'
            cand --system 'Standing instructions for every call'
            cand --tools 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch'
            cand --max-tool-calls 'Most tool calls in each sample [default: 5]'
            cand --check 'A command, or a check named in the config, that reads an answer and exits 0 if it is right'
            cand --check-timeout 'Time limit of one check'
            cand --minimize 'A command whose last printed number is to be made lower; a text answer is on its stdin'
            cand --maximize 'The same, for a number that is to be made higher'
            cand --fail-on 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]'
            cand --max-calls 'Most requests, retries included'
            cand --max-total-tokens 'Most tokens, sent and received'
            cand --max-cost 'Most dollars'
            cand --timeout 'Most time, such as 90s or 5m'
            cand -f 'Add a file as context; `-` is stdin, however long it takes'
            cand --file 'Add a file as context; `-` is stdin, however long it takes'
            cand --schema 'The answer must be JSON that fits this JSON Schema'
            cand -c 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --continue 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --replay 'Take every reply from a recording, with no key and no network'
            cand --record 'Write the run to a file that --replay can run again'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --no-tools 'Use no tools'
            cand --verdict 'End with pass or fail, and findings'
            cand --strict 'Exit 1 when the answer is unsettled'
            cand --no-stdin 'Do not read piped input as context'
            cand --no-save 'Keep the run out of the store and the memory'
            cand --jsonl 'Print one event a line as JSON, and the outcome last'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;ask'= {
            cand -p 'Who does the thinking'
            cand --provider 'Who does the thinking'
            cand -m 'The provider''s model'
            cand --model 'The provider''s model'
            cand --fallback 'Providers to try next, in order'
            cand --escalate 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled'
            cand --reasoning-effort 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]'
            cand --max-tokens 'Output limit of each call'
            cand --system 'Standing instructions for every call'
            cand --tools 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch'
            cand --max-tool-calls 'Most tool calls [default: 10]'
            cand --check 'A command, or a check named in the config, that reads an answer and exits 0 if it is right'
            cand --check-timeout 'Time limit of one check'
            cand --fail-on 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]'
            cand --max-calls 'Most requests, retries included'
            cand --max-total-tokens 'Most tokens, sent and received'
            cand --max-cost 'Most dollars'
            cand --timeout 'Most time, such as 90s or 5m'
            cand -f 'Add a file as context; `-` is stdin, however long it takes'
            cand --file 'Add a file as context; `-` is stdin, however long it takes'
            cand --schema 'The answer must be JSON that fits this JSON Schema'
            cand -c 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --continue 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --replay 'Take every reply from a recording, with no key and no network'
            cand --record 'Write the run to a file that --replay can run again'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --no-tools 'Use no tools'
            cand --verdict 'End with pass or fail, and findings'
            cand --strict 'Exit 1 when the answer is unsettled'
            cand --no-stdin 'Do not read piped input as context'
            cand --no-save 'Keep the run out of the store and the memory'
            cand --jsonl 'Print one event a line as JSON, and the outcome last'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;direct'= {
            cand -p 'Who does the thinking'
            cand --provider 'Who does the thinking'
            cand -m 'The provider''s model'
            cand --model 'The provider''s model'
            cand --fallback 'Providers to try next, in order'
            cand --escalate 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled'
            cand --reasoning-effort 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]'
            cand --max-tokens 'Output limit of each call'
            cand --system 'Standing instructions for every call'
            cand --tools 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch'
            cand --max-tool-calls 'Most tool calls [default: 10]'
            cand --check 'A command, or a check named in the config, that reads an answer and exits 0 if it is right'
            cand --check-timeout 'Time limit of one check'
            cand --fail-on 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]'
            cand --max-calls 'Most requests, retries included'
            cand --max-total-tokens 'Most tokens, sent and received'
            cand --max-cost 'Most dollars'
            cand --timeout 'Most time, such as 90s or 5m'
            cand -f 'Add a file as context; `-` is stdin, however long it takes'
            cand --file 'Add a file as context; `-` is stdin, however long it takes'
            cand --schema 'The answer must be JSON that fits this JSON Schema'
            cand -c 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --continue 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --replay 'Take every reply from a recording, with no key and no network'
            cand --record 'Write the run to a file that --replay can run again'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --no-tools 'Use no tools'
            cand --verdict 'End with pass or fail, and findings'
            cand --strict 'Exit 1 when the answer is unsettled'
            cand --no-stdin 'Do not read piped input as context'
            cand --no-save 'Keep the run out of the store and the memory'
            cand --jsonl 'Print one event a line as JSON, and the outcome last'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;fix'= {
            cand --check-timeout 'Time limit of one check'
            cand --check 'A command, or a check named in the config, that exits 0 when all is well'
            cand --worker 'Your own agent: it runs in the copy with the task on stdin, in place of a model'
            cand --worker-timeout 'Time limit of the worker in one attempt [default: 20m]'
            cand --protect 'More files that a patch may not touch'
            cand --allow 'Files that a patch may touch though they are protected'
            cand --max-attempts 'Most attempts [default: 5]'
            cand --jobs 'Attempts that run side by side [default: 1]'
            cand --max-tool-calls 'Most tool calls in each attempt [default: 20]'
            cand -p 'Who does the thinking'
            cand --provider 'Who does the thinking'
            cand -m 'The provider''s model'
            cand --model 'The provider''s model'
            cand --fallback 'Providers to try next, in order'
            cand --escalate 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled'
            cand --reasoning-effort 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]'
            cand --max-tokens 'Output limit of each call'
            cand --system 'Standing instructions for every call'
            cand --max-calls 'Most requests, retries included'
            cand --max-total-tokens 'Most tokens, sent and received'
            cand --max-cost 'Most dollars'
            cand --timeout 'Most time, such as 90s or 5m'
            cand -f 'Add a file as context; `-` is stdin, however long it takes'
            cand --file 'Add a file as context; `-` is stdin, however long it takes'
            cand --replay 'Take every reply from a recording, with no key and no network'
            cand --record 'Write the run to a file that --replay can run again'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --apply 'Write the patch into your files'
            cand --in-place 'Work in the tree itself, and leave it patched on success and as it was otherwise'
            cand --no-stdin 'Do not read piped input as context'
            cand --no-save 'Keep the run out of the store and the memory'
            cand --jsonl 'Print one event a line as JSON, and the outcome last'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;improve'= {
            cand --check-timeout 'Time limit of one check'
            cand --check 'A command, or a check named in the config, that exits 0 when all is well'
            cand --minimize 'A command whose last printed number is to be made lower; a text answer is on its stdin'
            cand --maximize 'The same, for a number that is to be made higher'
            cand --faster 'A command that is to take less time'
            cand --worker 'Your own agent: it runs in the copy with the task on stdin, in place of a model'
            cand --worker-timeout 'Time limit of the worker in one attempt [default: 20m]'
            cand --protect 'More files that a patch may not touch'
            cand --allow 'Files that a patch may touch though they are protected'
            cand --max-attempts 'Most attempts [default: 8]'
            cand --jobs 'Attempts that run side by side [default: 1]'
            cand --max-tool-calls 'Most tool calls in each attempt [default: 20]'
            cand -p 'Who does the thinking'
            cand --provider 'Who does the thinking'
            cand -m 'The provider''s model'
            cand --model 'The provider''s model'
            cand --fallback 'Providers to try next, in order'
            cand --escalate 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled'
            cand --reasoning-effort 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]'
            cand --max-tokens 'Output limit of each call'
            cand --system 'Standing instructions for every call'
            cand --max-calls 'Most requests, retries included'
            cand --max-total-tokens 'Most tokens, sent and received'
            cand --max-cost 'Most dollars'
            cand --timeout 'Most time, such as 90s or 5m'
            cand -f 'Add a file as context; `-` is stdin, however long it takes'
            cand --file 'Add a file as context; `-` is stdin, however long it takes'
            cand --replay 'Take every reply from a recording, with no key and no network'
            cand --record 'Write the run to a file that --replay can run again'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --apply 'Write the patch into your files'
            cand --in-place 'Work in the tree itself, and leave it patched on success and as it was otherwise'
            cand --no-stdin 'Do not read piped input as context'
            cand --no-save 'Keep the run out of the store and the memory'
            cand --jsonl 'Print one event a line as JSON, and the outcome last'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;think'= {
            cand -t 'File the thought under a topic, or look only at that topic'
            cand --topic 'File the thought under a topic, or look only at that topic'
            cand -s 'Show the thoughts that hold all these words'
            cand --search 'Show the thoughts that hold all these words'
            cand -n 'Show at most this many'
            cand --limit 'Show at most this many'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand -l 'Show the latest thoughts'
            cand --list 'Show the latest thoughts'
            cand --clear 'Delete the log, or one topic of it'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;forge'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
            cand start 'Start a session; on a terminal it asks for what is missing and walks you through'
            cand step 'Submit a step''s output, and get the next step'
            cand review 'Show every step and its output'
            cand stop 'End a session for good, and print its last output'
            cand list 'List sessions, newest first'
            cand resume 'Go on with a session, or show its open step'
            cand run 'Have a model play every role'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'rtk;forge;start'= {
            cand --mode 'Left out, it follows from the other flags'
            cand --role 'seq and chain: who is thinking'
            cand --step 'chain: a step; repeat it for each'
            cand --sop 'A saved procedure''s name, or the path of its file'
            cand --baseline-role 'deliberate: who writes the first draft'
            cand --lens 'deliberate: a lens as "role: instruction"; repeat it for each'
            cand --lenses 'deliberate: a file of lenses'
            cand -f 'Add a file as context; `-` is stdin, however long it takes'
            cand --file 'Add a file as context; `-` is stdin, however long it takes'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --no-stdin 'Do not read piped input as context'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;forge;step'= {
            cand -f 'Read the output from a file'
            cand --file 'Read the output from a file'
            cand --index 'How many steps were done before this one; sending the same step twice is then harmless'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;forge;review'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;forge;stop'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;forge;list'= {
            cand --status 'Only those with this status'
            cand -n 'Show at most this many'
            cand --limit 'Show at most this many'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;forge;resume'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;forge;run'= {
            cand --mode 'Left out, it follows from the other flags'
            cand --role 'seq and chain: who is thinking'
            cand --step 'chain: a step; repeat it for each'
            cand --sop 'A saved procedure''s name, or the path of its file'
            cand --baseline-role 'deliberate: who writes the first draft'
            cand --lens 'deliberate: a lens as "role: instruction"; repeat it for each'
            cand --lenses 'deliberate: a file of lenses'
            cand -f 'Add a file as context; `-` is stdin, however long it takes'
            cand --file 'Add a file as context; `-` is stdin, however long it takes'
            cand --schema 'The answer must be JSON that fits this JSON Schema'
            cand -c 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --continue 'Follow up an earlier run, with its files; by default the last to finish in this folder'
            cand --replay 'Take every reply from a recording, with no key and no network'
            cand --record 'Write the run to a file that --replay can run again'
            cand --max-steps 'Most steps in seq mode [default: 10]'
            cand -p 'Who does the thinking'
            cand --provider 'Who does the thinking'
            cand -m 'The provider''s model'
            cand --model 'The provider''s model'
            cand --fallback 'Providers to try next, in order'
            cand --escalate 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled'
            cand --reasoning-effort 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]'
            cand --max-tokens 'Output limit of each call'
            cand --system 'Standing instructions for every call'
            cand --tools 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch'
            cand --max-tool-calls 'Most tool calls [default: 10]'
            cand --check 'A command, or a check named in the config, that reads an answer and exits 0 if it is right'
            cand --check-timeout 'Time limit of one check'
            cand --fail-on 'The least severity of finding that fails the verdict [one of: info, low, medium, high, critical]'
            cand --max-calls 'Most requests, retries included'
            cand --max-total-tokens 'Most tokens, sent and received'
            cand --max-cost 'Most dollars'
            cand --timeout 'Most time, such as 90s or 5m'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --no-stdin 'Do not read piped input as context'
            cand --no-save 'Keep the run out of the store and the memory'
            cand --jsonl 'Print one event a line as JSON, and the outcome last'
            cand --no-tools 'Use no tools'
            cand --verdict 'End with pass or fail, and findings'
            cand --strict 'Exit 1 when the answer is unsettled'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;forge;help'= {
            cand start 'Start a session; on a terminal it asks for what is missing and walks you through'
            cand step 'Submit a step''s output, and get the next step'
            cand review 'Show every step and its output'
            cand stop 'End a session for good, and print its last output'
            cand list 'List sessions, newest first'
            cand resume 'Go on with a session, or show its open step'
            cand run 'Have a model play every role'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'rtk;forge;help;start'= {
        }
        &'rtk;forge;help;step'= {
        }
        &'rtk;forge;help;review'= {
        }
        &'rtk;forge;help;stop'= {
        }
        &'rtk;forge;help;list'= {
        }
        &'rtk;forge;help;resume'= {
        }
        &'rtk;forge;help;run'= {
        }
        &'rtk;forge;help;help'= {
        }
        &'rtk;sop'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
            cand save 'Save an SOP, or update the one of that name'
            cand list 'List the SOPs'
            cand get 'Print an SOP, as a file that `save -f` reads'
            cand edit 'Open an SOP in your editor; a built-in one becomes your own'
            cand delete 'Delete an SOP; a built-in one stays deleted through upgrades'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'rtk;sop;save'= {
            cand --step 'A step; repeat it for each'
            cand --lens 'Instead of steps, a lens as "role: instruction"; repeat it for each'
            cand --baseline-role 'Who writes the draft that the lenses rewrite'
            cand -d 'When to use it'
            cand --description 'When to use it'
            cand --category 'Its category'
            cand --tag 'Its tags'
            cand --tags 'Its tags'
            cand --project 'The project that it belongs to'
            cand --source 'Where it came from'
            cand -f 'Start from this TOML, YAML or JSON file; `-` is stdin'
            cand --file 'Start from this TOML, YAML or JSON file; `-` is stdin'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --local 'Save it in the repository''s .reasoning-tools/sops/'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;sop;list'= {
            cand --category 'Only this category'
            cand --tag 'Only those with this tag'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;sop;get'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;sop;edit'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;sop;delete'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;sop;help'= {
            cand save 'Save an SOP, or update the one of that name'
            cand list 'List the SOPs'
            cand get 'Print an SOP, as a file that `save -f` reads'
            cand edit 'Open an SOP in your editor; a built-in one becomes your own'
            cand delete 'Delete an SOP; a built-in one stays deleted through upgrades'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'rtk;sop;help;save'= {
        }
        &'rtk;sop;help;list'= {
        }
        &'rtk;sop;help;get'= {
        }
        &'rtk;sop;help;edit'= {
        }
        &'rtk;sop;help;delete'= {
        }
        &'rtk;sop;help;help'= {
        }
        &'rtk;runs'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
            cand list 'List runs and forge sessions, newest first'
            cand show 'Show a run or a forge session'
            cand resume 'Go on with a stopped run; what it has paid for costs nothing'
            cand prune 'Delete old runs; unfinished forge sessions are spared'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'rtk;runs;list'= {
            cand -s 'Only those whose problem or answer holds all these words'
            cand --search 'Only those whose problem or answer holds all these words'
            cand --status 'Only those with this status'
            cand --algorithm 'Only this strategy, or `forge` for sessions'
            cand --strategy 'Only this strategy, or `forge` for sessions'
            cand --since 'Only those started within this time, such as 7d'
            cand -n 'Show at most this many'
            cand --limit 'Show at most this many'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;runs;show'= {
            cand --format 'How to show it'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --prompts 'Add what was sent to the model, and its raw replies'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;runs;resume'= {
            cand --record 'Write the run to a file that --replay can run again'
            cand -p 'Who does the thinking'
            cand --provider 'Who does the thinking'
            cand -m 'The provider''s model'
            cand --model 'The provider''s model'
            cand --fallback 'Providers to try next, in order'
            cand --escalate 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled'
            cand --reasoning-effort 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]'
            cand --max-tokens 'Output limit of each call'
            cand --check 'A command, or a check named in the config, that reads an answer and exits 0 if it is right'
            cand --check-timeout 'Time limit of one check'
            cand --max-calls 'Most requests, retries included'
            cand --max-total-tokens 'Most tokens, sent and received'
            cand --max-cost 'Most dollars'
            cand --timeout 'Most time, such as 90s or 5m'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --jsonl 'Print one event a line as JSON, and the outcome last'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;runs;prune'= {
            cand --older-than 'Delete those not touched for this long, such as 30d'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --dry-run 'Only say how many would go'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;runs;help'= {
            cand list 'List runs and forge sessions, newest first'
            cand show 'Show a run or a forge session'
            cand resume 'Go on with a stopped run; what it has paid for costs nothing'
            cand prune 'Delete old runs; unfinished forge sessions are spared'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'rtk;runs;help;list'= {
        }
        &'rtk;runs;help;show'= {
        }
        &'rtk;runs;help;resume'= {
        }
        &'rtk;runs;help;prune'= {
        }
        &'rtk;runs;help;help'= {
        }
        &'rtk;providers'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
            cand test 'Make one small call, and say what is wrong'
            cand models 'List the models on offer'
            cand reset 'Forget a provider''s record, and what its server refused'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'rtk;providers;test'= {
            cand -p 'The same, as a flag'
            cand --provider 'The same, as a flag'
            cand -m 'The model to try'
            cand --model 'The model to try'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;providers;models'= {
            cand -p 'The same, as a flag'
            cand --provider 'The same, as a flag'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;providers;reset'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;providers;help'= {
            cand test 'Make one small call, and say what is wrong'
            cand models 'List the models on offer'
            cand reset 'Forget a provider''s record, and what its server refused'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'rtk;providers;help;test'= {
        }
        &'rtk;providers;help;models'= {
        }
        &'rtk;providers;help;reset'= {
        }
        &'rtk;providers;help;help'= {
        }
        &'rtk;memory'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
            cand stats 'Count the episodes'
            cand list 'List the latest episodes'
            cand search 'Show the lessons from problems like this one, in every project'
            cand forget 'Delete an episode, or all of them'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'rtk;memory;stats'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;memory;list'= {
            cand -n 'Show at most this many'
            cand --limit 'Show at most this many'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;memory;search'= {
            cand -n 'Show at most this many'
            cand --limit 'Show at most this many'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;memory;forget'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --all 'Delete every episode'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;memory;help'= {
            cand stats 'Count the episodes'
            cand list 'List the latest episodes'
            cand search 'Show the lessons from problems like this one, in every project'
            cand forget 'Delete an episode, or all of them'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'rtk;memory;help;stats'= {
        }
        &'rtk;memory;help;list'= {
        }
        &'rtk;memory;help;search'= {
        }
        &'rtk;memory;help;forget'= {
        }
        &'rtk;memory;help;help'= {
        }
        &'rtk;eval'= {
            cand -s 'What to compare: direct, sequential, got, reflexion, dialectic, vote, auto'
            cand --strategies 'What to compare: direct, sequential, got, reflexion, dialectic, vote, auto'
            cand -m 'Models to compare, each as MODEL, PROVIDER or PROVIDER:MODEL'
            cand --model 'Models to compare, each as MODEL, PROVIDER or PROVIDER:MODEL'
            cand --models 'Models to compare, each as MODEL, PROVIDER or PROVIDER:MODEL'
            cand --set 'Set a parameter of the strategies that have it, such as max_samples=5'
            cand -n 'Use only the first N tasks'
            cand --limit 'Use only the first N tasks'
            cand --repeat 'Run each task this many times'
            cand -j 'Runs at once'
            cand --jobs 'Runs at once'
            cand --min-accuracy 'Exit 1 unless every strategy reaches this, from 0 to 1 or as a percentage such as 80%'
            cand --junit 'Write a JUnit report'
            cand --html 'Write a page with accuracy against cost, and each task''s run'
            cand -p 'Who does the thinking'
            cand --provider 'Who does the thinking'
            cand --escalate 'Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled'
            cand --reasoning-effort 'How hard the model thinks before it replies [one of: none, minimal, low, medium, high, xhigh, max]'
            cand --max-tokens 'Output limit of each call'
            cand --system 'Standing instructions for every call'
            cand --tools 'Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch'
            cand --check 'A command, or a check named in the config, that reads an answer and exits 0 if it is right'
            cand --check-timeout 'Time limit of one check'
            cand --max-calls 'Most requests, retries included'
            cand --max-total-tokens 'Most tokens, sent and received'
            cand --max-cost 'Most dollars'
            cand --timeout 'Most time, such as 90s or 5m'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --fresh 'Ask again, instead of reusing the runs of an earlier evaluation'
            cand --share-check 'Let the strategies use the check too, and not only be graded by it'
            cand --no-tools 'Use no tools'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;tool'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;config'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
            cand init 'Print a sample file with every setting commented out'
            cand show 'Show each value and where it came from'
            cand path 'Show where rtk looks for files and keeps its data'
            cand trust 'Accept the working folder''s config file, as it is now'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'rtk;config;init'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --yaml 'YAML instead of TOML'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;config;show'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;config;path'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;config;trust'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;config;help'= {
            cand init 'Print a sample file with every setting commented out'
            cand show 'Show each value and where it came from'
            cand path 'Show where rtk looks for files and keeps its data'
            cand trust 'Accept the working folder''s config file, as it is now'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'rtk;config;help;init'= {
        }
        &'rtk;config;help;show'= {
        }
        &'rtk;config;help;path'= {
        }
        &'rtk;config;help;trust'= {
        }
        &'rtk;config;help;help'= {
        }
        &'rtk;import'= {
            cand --forge 'forge-think''s folder [default: ~/.forge-mcp]'
            cand --memory 'The old lessons [default: ~/.local/share/reasoning-tools/memory.json]'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;serve'= {
            cand --transport 'stdio, sse, http or dual; by default dual if a port or host is given or stdin is a terminal, else stdio [env: MCP_TRANSPORT]'
            cand --host 'The address to listen on; any but loopback needs MCP_AUTH_TOKEN [env: MCP_HOST] [default: 127.0.0.1]'
            cand --port 'The port; 0 takes a free one [env: MCP_PORT] [default: 9847]'
            cand --base-url 'The address by which clients reach the server, when behind a proxy [env: MCP_BASE_URL]'
            cand --http-path 'The path of the streamable HTTP endpoint [env: MCP_HTTP_PATH] [default: /mcp]'
            cand --allow-host 'Accept this name in the Host and Origin headers too [env: MCP_ALLOW_HOSTS]'
            cand --toolsets 'Offer only these tools'
            cand --max-wait 'How long a call waits for a run before it returns `running`'
            cand --max-runs 'Most runs at once'
            cand --max-connections 'Most open connections'
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;mcp-config'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;completions'= {
            cand --color 'When to use colour'
            cand --config 'Read this config file too'
            cand --json 'Print the result as JSON'
            cand -q 'Show only warnings and errors on stderr'
            cand --quiet 'Show only warnings and errors on stderr'
            cand -v 'Show thoughts in full'
            cand --verbose 'Show thoughts in full'
            cand --no-project-files 'Ignore the working folder''s config file and SOPs'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'rtk;help'= {
            cand auto 'Pick a strategy, say why, and run it'
            cand sequential 'Think in numbered steps that may revise earlier ones'
            cand got 'Search a graph of branching and merging thoughts'
            cand reflexion 'Attempt, judge, learn a lesson and try again'
            cand dialectic 'Debate by thesis, antithesis and synthesis'
            cand vote 'Sample until the answers agree, or one passes the check'
            cand ask 'Make one plain call'
            cand fix 'Change a copy of this project until a check passes, and print the patch'
            cand improve 'Change a copy of this project until a number is really better, and print the patch'
            cand think 'Append a thought to a lasting log; no model is called'
            cand forge 'Hold yourself, an agent or a model to a sequence of steps'
            cand sop 'Keep a library of standard operating procedures'
            cand runs 'List, show, resume and prune stored runs'
            cand providers 'Show the providers and their record, or test one'
            cand memory 'Look at and prune the lessons that reflexion keeps'
            cand eval 'Measure whether a strategy earns its calls, on your tasks and your model'
            cand tool 'Run one of the model''s tools by hand, or list them'
            cand config 'Make, inspect and trust config files'
            cand import 'Bring in sessions, SOPs and lessons from the tools that rtk replaces'
            cand serve 'Serve the same tools over MCP'
            cand mcp-config 'Print the entry that adds rtk to an editor or agent'
            cand completions 'Print a shell''s completion script'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'rtk;help;auto'= {
        }
        &'rtk;help;sequential'= {
        }
        &'rtk;help;got'= {
        }
        &'rtk;help;reflexion'= {
        }
        &'rtk;help;dialectic'= {
        }
        &'rtk;help;vote'= {
        }
        &'rtk;help;ask'= {
        }
        &'rtk;help;fix'= {
        }
        &'rtk;help;improve'= {
        }
        &'rtk;help;think'= {
        }
        &'rtk;help;forge'= {
            cand start 'Start a session; on a terminal it asks for what is missing and walks you through'
            cand step 'Submit a step''s output, and get the next step'
            cand review 'Show every step and its output'
            cand stop 'End a session for good, and print its last output'
            cand list 'List sessions, newest first'
            cand resume 'Go on with a session, or show its open step'
            cand run 'Have a model play every role'
        }
        &'rtk;help;forge;start'= {
        }
        &'rtk;help;forge;step'= {
        }
        &'rtk;help;forge;review'= {
        }
        &'rtk;help;forge;stop'= {
        }
        &'rtk;help;forge;list'= {
        }
        &'rtk;help;forge;resume'= {
        }
        &'rtk;help;forge;run'= {
        }
        &'rtk;help;sop'= {
            cand save 'Save an SOP, or update the one of that name'
            cand list 'List the SOPs'
            cand get 'Print an SOP, as a file that `save -f` reads'
            cand edit 'Open an SOP in your editor; a built-in one becomes your own'
            cand delete 'Delete an SOP; a built-in one stays deleted through upgrades'
        }
        &'rtk;help;sop;save'= {
        }
        &'rtk;help;sop;list'= {
        }
        &'rtk;help;sop;get'= {
        }
        &'rtk;help;sop;edit'= {
        }
        &'rtk;help;sop;delete'= {
        }
        &'rtk;help;runs'= {
            cand list 'List runs and forge sessions, newest first'
            cand show 'Show a run or a forge session'
            cand resume 'Go on with a stopped run; what it has paid for costs nothing'
            cand prune 'Delete old runs; unfinished forge sessions are spared'
        }
        &'rtk;help;runs;list'= {
        }
        &'rtk;help;runs;show'= {
        }
        &'rtk;help;runs;resume'= {
        }
        &'rtk;help;runs;prune'= {
        }
        &'rtk;help;providers'= {
            cand test 'Make one small call, and say what is wrong'
            cand models 'List the models on offer'
            cand reset 'Forget a provider''s record, and what its server refused'
        }
        &'rtk;help;providers;test'= {
        }
        &'rtk;help;providers;models'= {
        }
        &'rtk;help;providers;reset'= {
        }
        &'rtk;help;memory'= {
            cand stats 'Count the episodes'
            cand list 'List the latest episodes'
            cand search 'Show the lessons from problems like this one, in every project'
            cand forget 'Delete an episode, or all of them'
        }
        &'rtk;help;memory;stats'= {
        }
        &'rtk;help;memory;list'= {
        }
        &'rtk;help;memory;search'= {
        }
        &'rtk;help;memory;forget'= {
        }
        &'rtk;help;eval'= {
        }
        &'rtk;help;tool'= {
        }
        &'rtk;help;config'= {
            cand init 'Print a sample file with every setting commented out'
            cand show 'Show each value and where it came from'
            cand path 'Show where rtk looks for files and keeps its data'
            cand trust 'Accept the working folder''s config file, as it is now'
        }
        &'rtk;help;config;init'= {
        }
        &'rtk;help;config;show'= {
        }
        &'rtk;help;config;path'= {
        }
        &'rtk;help;config;trust'= {
        }
        &'rtk;help;import'= {
        }
        &'rtk;help;serve'= {
        }
        &'rtk;help;mcp-config'= {
        }
        &'rtk;help;completions'= {
        }
        &'rtk;help;help'= {
        }
    ]
    $completions[$command]
}
