//! Memory as bytes and as instructions. A reference to it is an address, such as `0x4C00`.

use anyhow::{Context, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use pacboard_debugger::{Debugger, Row, hex_bytes};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Client;
use crate::wire::Request;

const ADDRESSES: i64 = 0x10000;
const ROW_LIMIT: i64 = 10_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    memory_reference: String,
    offset: Option<i32>,
    count: Option<u32>,
    data: Option<String>,
    instruction_offset: Option<i32>,
    instruction_count: Option<u32>,
}

pub(crate) fn reference(address: u16) -> String {
    format!("0x{address:04X}")
}

/// What a reference and an offset come to, which may be outside the memory.
pub(crate) fn address(reference: &str, offset: Option<i32>) -> anyhow::Result<i64> {
    let start: Option<u16> = pacboard_files::parse_hex(reference);
    let start = start.context("write an address in hex, such as 0x4C00")?;
    Ok(i64::from(start) + i64::from(offset.unwrap_or(0)))
}

pub(crate) fn read(request: &Request, debugger: &Debugger) -> anyhow::Result<Value> {
    let arguments: Arguments = request.arguments()?;
    let start = address(&arguments.memory_reference, arguments.offset)?;
    let count = i64::from(arguments.count.context("there is no `count`")?);
    let (first, end) = (start.clamp(0, ADDRESSES), (start + count).clamp(0, ADDRESSES));
    let machine = debugger.session().machine();
    let bytes = Vec::from_iter((first..end).map(|address| machine.peek(address as u16)));
    Ok(json!({
        "address": format!("0x{first:04X}"),
        "data": BASE64_STANDARD.encode(bytes),
        "unreadableBytes": (start + count - end.max(start)).max(0),
    }))
}

pub(crate) fn write(request: &Request, debugger: &mut Debugger) -> anyhow::Result<Value> {
    let arguments: Arguments = request.arguments()?;
    let start = address(&arguments.memory_reference, arguments.offset)?;
    let data = arguments.data.context("there is no `data`")?;
    let bytes = BASE64_STANDARD.decode(data).context("the data is not base64")?;
    ensure!(
        start >= 0 && start + bytes.len() as i64 <= ADDRESSES,
        "memory goes from 0x0000 to 0xFFFF"
    );
    debugger.write_bytes(start as u16, &bytes)?;
    Ok(json!({ "bytesWritten": bytes.len() }))
}

/// The editor counts on getting as many rows as it asks for, even from before address 0.
pub(crate) fn disassemble(
    request: &Request,
    debugger: &mut Debugger,
    client: &Client,
) -> anyhow::Result<Value> {
    let arguments: Arguments = request.arguments()?;
    let start = u16::try_from(address(&arguments.memory_reference, arguments.offset)?).ok();
    let first = i64::from(arguments.instruction_offset.unwrap_or(0));
    let count = i64::from(arguments.instruction_count.context("there is no `instructionCount`")?);
    ensure!(first.abs() + count <= ROW_LIMIT, "at most {ROW_LIMIT} instructions can be listed");

    while debugger.survey() {}
    let listing = debugger.listing();
    let next = |row: &Row| (row.next() > row.address).then(|| listing.row_at(row.next()));
    let previous = |row: &Row| Some(listing.row(listing.index_of(row.address.checked_sub(1)?)));
    let row = start.map(|start| listing.row_at(start));
    let before = std::iter::successors(row.as_ref().and_then(previous), previous);
    let before = Vec::from_iter(before.take((-first).max(0) as usize));
    let after =
        Vec::from_iter(std::iter::successors(row, next).take((first + count).max(0) as usize));

    let describe = |index: i64| {
        let row =
            if index < 0 { before.get((-1 - index) as usize) } else { after.get(index as usize) };
        let Some(row) = row else {
            return json!({ "address": "-1", "instruction": "", "presentationHint": "invalid" });
        };
        let mut instruction = json!({
            "address": reference(row.address),
            "instructionBytes": hex_bytes(&row.bytes[..row.bytes.len().min(4)]),
            "instruction": format!("{:30} ; {}", row.text, row.cost),
        });
        if let Some(label) = &row.label {
            instruction["symbol"] = label.as_str().into();
        }
        if let Some((source, line)) = client.place_of(row.address, debugger.session().symbols()) {
            (instruction["location"], instruction["line"]) = (source, line.into());
        }
        instruction
    };
    Ok(json!({ "instructions": Vec::from_iter((first..first + count).map(describe)) }))
}
