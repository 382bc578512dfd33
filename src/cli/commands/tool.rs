//! `rtk tool`.

use serde_json::json;

use super::Exit;
use crate::Error;
use crate::cli::ui::{Table, Ui};
use crate::cli::{Context, examples, input, signals};
use crate::tool::{ToolCall, ToolId, Toolbox};

/// Run one of the model's tools by hand, or list them
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk tool calculator \"2^64 + 1\"", "rtk tool code_exec < script.py"]))]
pub(in crate::cli) struct Args {
    /// calculator, string_ops, code_exec or web_fetch
    name: Option<String>,
    /// Its input; left out or `-`, it is read from stdin
    #[arg(allow_hyphen_values = true)]
    input: Option<String>,
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let toolbox = context.engine()?.toolbox.clone();
    let ui = context.ui;
    let Some(name) = args.name else {
        list(&toolbox, ui).await;
        return Ok(0);
    };
    let tool = ToolId::named(&name)?;
    if let Some(reason) = toolbox.unavailable(tool).await {
        return Err(Error::setup(
            format!("{} is off: {reason}", tool.name()),
            "`rtk tool` lists the tools and their state",
        ));
    }
    let call = ToolCall {
        tool,
        input: input::argument_or_stdin(args.input, "input")?,
    };
    let result = signals::unless_interrupted(async { Ok(toolbox.call(call).await) }).await?;
    ui.show(&result, || match &result.error {
        None => ui.print_answer(&result.output, false),
        Some(error) => ui.error(&Error::usage(
            error,
            format!("{}: {}", tool.name(), tool.usage()),
        )),
    });
    Ok(u8::from(!result.success))
}

async fn list(toolbox: &Toolbox, ui: Ui) {
    let mut table = Table::new(&["TOOL", "STATE", "INPUT"]);
    let mut listing = Vec::new();
    for tool in ToolId::all() {
        let reason = toolbox.unavailable(tool).await;
        let usage = tool.usage();
        listing.push(
            json!({"tool": tool, "available": reason.is_none(), "reason": reason, "usage": usage}),
        );
        match reason {
            None => table.row([tool.name(), "on", usage].map(String::from)),
            Some(reason) => table.row([tool.name(), "off", &reason].map(String::from)),
        }
    }
    ui.show(&listing, || table.print());
}
