//! Finds a C function's local variables and parameters on the stack.
//!
//! The `.cdb` file counts from the place where the function saves IX, just below its return
//! address. It does so even for a function that saves no IX, whose locals are then 2 higher.

use super::Scope;

const PUSH_IX: &[u8] = &[0xDD, 0xE5];
const POP_IX: &[u8] = &[0xDD, 0xE1];
const ADD_IX_SP: &[u8] = &[0xDD, 0x39];
const CALL: u8 = 0xCD;
/// A routine that does `push ix`, `ld ix,0` and `add ix,sp`, to make the code smaller.
const ENTER_IX: &str = "___sdcc_enter_ix";
const SAVED_IX_SIZE: u16 = 2;

/// The address of the variable at `offset`, in the function that starts at `start`.
pub(super) fn address(scope: &Scope, start: u16, offset: i16) -> Option<u16> {
    let (machine, is_parameter) = (scope.machine, offset > 0);
    let frame = if is_ix_the_frame(scope, start) {
        machine.registers().ix
    } else {
        let return_address =
            if machine.pc() == start { machine.sp() } else { (scope.trail)().calls.first()?.sp };
        return_address.wrapping_sub(if is_parameter { SAVED_IX_SIZE } else { 0 })
    };
    let address = frame.wrapping_add_signed(offset);
    let is_on_stack = address.wrapping_sub(machine.sp()).cast_signed() >= 0;
    is_on_stack.then_some(address)
}

/// Whether the function's code before the PC has pointed IX at its frame, and not restored it.
fn is_ix_the_frame(scope: &Scope, start: u16) -> bool {
    let enter_ix = scope.symbols.value(ENTER_IX);
    let mut is_set = false;
    let mut times_saved = 0;
    let mut address = start;
    while address < scope.machine.pc() {
        let instruction = scope.machine.instruction(address);
        match instruction.bytes() {
            PUSH_IX => times_saved += 1,
            POP_IX => times_saved -= 1,
            ADD_IX_SP => is_set = true,
            &[CALL, low, high] if Some(u16::from_le_bytes([low, high])) == enter_ix => {
                times_saved += 1;
                is_set = true;
            }
            _ => {}
        }
        address = address.saturating_add(instruction.bytes().len() as u16);
    }
    is_set && times_saved > 0
}
