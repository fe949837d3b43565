//! Turns a fatal error of MuJoCo, which would end the process, into a refusal.

use std::{
    cell::{Cell, RefCell},
    ffi::CStr,
    ops::ControlFlow,
};

use sjlj2::{JumpPoint, catch_long_jump};

use super::symbols::Symbols;
use crate::{Error, Result};

type Handler = Option<unsafe extern "C" fn(message: *const u8)>;

/// MuJoCo's log. Its own Python package catches errors through the same two functions.
#[derive(Clone, Copy)]
pub struct Log {
    set_for_thread: unsafe extern "C" fn(Handler) -> Handler,
    global: unsafe extern "C" fn() -> Handler,
    /// The offsets in a message, and the level of an error.
    level: usize,
    subject: usize,
    error: usize,
}

thread_local! {
    /// While MuJoCo runs: its log, who has the messages that are no errors, and the point to jump back to.
    static LISTENING: Cell<Option<(Log, Handler, *mut ())>> = const { Cell::new(None) };
    static FATAL: RefCell<String> = const { RefCell::new(String::new()) };
}

/// MuJoCo expects a handler to jump out of an error. Unwinding would crash in its Python callbacks.
unsafe extern "C" fn listen(message: *const u8) {
    let Some((log, others, back)) = LISTENING.get() else { return };
    // SAFETY: MuJoCo gives a message, which is laid out as the host has said. No frame on the way back has anything to drop.
    unsafe {
        if message.add(log.level).cast::<i32>().read() as usize == log.error {
            FATAL.set(CStr::from_ptr(message.add(log.subject).cast()).to_string_lossy().into());
            JumpPoint::from_raw(back).long_jump(1);
        } else if let Some(handler) = others.or_else(|| (log.global)()) {
            handler(message);
        }
    }
}

impl Log {
    pub unsafe fn new(symbols: &Symbols) -> Result<Self> {
        // SAFETY: the caller vouches for the symbols, and these functions have those types.
        unsafe {
            Ok(Self {
                set_for_thread: super::engine::function(symbols, "_mjPRIVATE_setTlsLogHandler")?,
                global: super::engine::function(symbols, "_mjPRIVATE_getGlobalLogHandler")?,
                level: symbols.member::<i32>("mjLogMessage.level")?,
                subject: symbols.member::<u8>("mjLogMessage.subject")?,
                error: symbols.get("mjLOG_ERROR")?.value,
            })
        }
    }

    /// `call` is one call of MuJoCo's, and holds nothing to drop.
    pub fn catching<R>(self, call: impl FnOnce() -> R) -> Result<R> {
        // SAFETY: it only swaps a pointer of this thread's.
        let (before, outer) = (unsafe { (self.set_for_thread)(Some(listen)) }, LISTENING.get());
        let result = catch_long_jump(|back| {
            LISTENING.set(Some((self, outer.map_or(before, |it| it.1), back.as_raw())));
            call()
        });
        LISTENING.set(outer);
        // SAFETY: likewise.
        unsafe { (self.set_for_thread)(before) };
        match result {
            ControlFlow::Continue(value) => Ok(value),
            ControlFlow::Break(_) => {
                Err(Error::CallbackFailed(format!("MuJoCo stopped with this error: {}", FATAL.take())))
            }
        }
    }
}
