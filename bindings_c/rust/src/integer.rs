//! Integers of any size.

use crate::{Error, ErrorCode, Result};

/// A Python `int`. It does no arithmetic: convert it to `i128` or `u128`, or hand its bytes to a big-integer crate.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BigInt(Vec<u8>);

fn sign_of(byte: u8) -> u8 {
    if byte < 0x80 { 0 } else { 0xFF }
}

impl BigInt {
    /// From two's complement, with the least significant byte first.
    pub fn from_signed_bytes_le(mut bytes: &[u8]) -> Self {
        while let [.., before, last] = *bytes {
            if last != sign_of(before) {
                break;
            }
            bytes = &bytes[..bytes.len() - 1];
        }
        Self(if bytes.is_empty() { vec![0] } else { bytes.to_vec() })
    }

    /// The shortest two's complement, with the least significant byte first.
    pub fn as_signed_bytes_le(&self) -> &[u8] {
        &self.0
    }

    /// Whether it is below zero.
    pub fn is_negative(&self) -> bool {
        self.0.last().is_some_and(|&byte| sign_of(byte) != 0)
    }

    /// It as an `i128`, or [`ErrorCode::OutOfRange`].
    pub fn to_i128(&self) -> Result<i128> {
        widen(&self.0, if self.is_negative() { 0xFF } else { 0 }).map(i128::from_le_bytes).ok_or_else(|| misfit("i128"))
    }

    /// It as a `u128`, or [`ErrorCode::OutOfRange`].
    pub fn to_u128(&self) -> Result<u128> {
        let magnitude = widen(self.0.strip_suffix(&[0]).unwrap_or(&self.0), 0).filter(|_| !self.is_negative());
        magnitude.map(u128::from_le_bytes).ok_or_else(|| misfit("u128"))
    }
}

fn widen(bytes: &[u8], padding: u8) -> Option<[u8; 16]> {
    let mut wide = [padding; 16];
    wide.get_mut(..bytes.len())?.copy_from_slice(bytes);
    Some(wide)
}

fn misfit(target: &str) -> Error {
    Error::new(ErrorCode::OutOfRange, format!("this int does not fit {target}"))
}

impl From<i128> for BigInt {
    fn from(number: i128) -> Self {
        Self::from_signed_bytes_le(&number.to_le_bytes())
    }
}

impl From<u128> for BigInt {
    fn from(number: u128) -> Self {
        Self::from_signed_bytes_le(&[&number.to_le_bytes()[..], &[0]].concat())
    }
}
