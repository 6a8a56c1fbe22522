//! What small pickles make the deserializer allocate. It is a program of its own, because it replaces the allocator.
#![cfg(feature = "serde")]

use brine::{ErrorCode, Limit, Limits, LoadOptions};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::CString;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

struct Counting;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(HELD.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Both from bytes and from a document, the result is refused before it passes twice the limit.
fn is_refused_within<T: DeserializeOwned>(limits: &Limits, memory: usize, pickle: &[u8]) {
    PEAK.store(0, Relaxed);
    let options = LoadOptions::new().limits(limits.clone());
    assert_eq!(options.deserialize::<T>(pickle).err().unwrap().code(), ErrorCode::OverLimit);
    let document = options.load(pickle.to_vec()).unwrap();
    let deserializer = brine::Deserializer::new(document.root()).limits(limits.clone());
    assert_eq!(<T as Deserialize>::deserialize(deserializer).err().unwrap().code(), ErrorCode::OverLimit);
    assert!(PEAK.load(Relaxed) < 2 * memory, "{} bytes", PEAK.load(Relaxed));
}

#[test]
fn what_sharing_multiplies_is_held_to_the_memory_limit() {
    let call = [&b"cbuiltins\nbytearray\nq\x000B\x40\x0d\x03\x00"[..], &[b'x'; 200_000], b"\x85q\x010("].concat();
    let bytearrays = [call, b"h\x00h\x01R".repeat(20_000), b"l.".to_vec()].concat();
    is_refused_within::<Vec<CString>>(&Limits::strict(), (96 << 20) + 96 * bytearrays.len(), &bytearrays);

    let small = Limits::strict().set(Limit::Memory, 8 << 20);
    for level in [&b"(Va\nh\x00Vb\nh\x00d"[..], b"(h\x00h\x00l"] {
        let doubling = [&b"}"[..], &[b"q\x000", level].concat().repeat(50), b"."].concat();
        is_refused_within::<serde_json::Value>(&small, 8 << 20, &doubling);
    }
}
