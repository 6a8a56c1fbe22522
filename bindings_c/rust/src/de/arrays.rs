//! Arrays and tensors as nested sequences, as their `tolist()` gives them.

use super::budget::{Budget, NODE};
use super::datum::Datum;
use crate::numpy::{Array, Kind};
use crate::pytorch::Tensor;
use crate::{BigInt, Complex, DType, Error, ErrorCode, Result};

/// Reads all the elements of an array or tensor as one type, and makes a datum of each.
macro_rules! elements {
    ($source:expr, $type:ty, $make:expr) => {
        $source.to_vec::<$type>()?.into_iter().map($make).collect()
    };
}

fn unsigned<'de>(number: u64) -> Datum<'de> {
    i64::try_from(number).map_or_else(|_| Datum::Big(BigInt::from(u128::from(number))), Datum::Signed)
}

/// Nothing for an array whose elements need readings of their own, since they have fields or may be missing.
pub(super) fn open_array<'de>(array: &Array<'de>, budget: &Budget<'de>) -> Result<Option<Datum<'de>>> {
    let is_time = matches!(array.kind(), Kind::DateTime | Kind::TimeDelta);
    if array.has_mask() || matches!(array.kind(), Kind::Record | Kind::Subarray) || is_time && !array.shape().is_empty()
    {
        return Ok(None);
    }
    let count = array.element_count();
    budget.spend(count, NODE + array.item_size())?;
    budget.allocate(count, size_of::<Datum>() + array.item_size())?;
    let text = |index| {
        let text = array.text(index)?;
        budget.spend(text.len(), 1).map(|()| Datum::Str(text.into()))
    };
    let elements = match array.kind() {
        Kind::Boolean => elements!(array, bool, Datum::Bool),
        Kind::SignedInteger => elements!(array, i64, Datum::Signed),
        Kind::UnsignedInteger => elements!(array, u64, unsigned),
        Kind::Floating => elements!(array, f64, Datum::Float),
        Kind::Complex => elements!(array, Complex<f64>, Datum::from),
        Kind::Object => array.objects()?.into_iter().map(Datum::Value).collect(),
        Kind::Unicode | Kind::String | Kind::DateTime | Kind::TimeDelta => {
            (0..count).map(text).collect::<Result<_>>()?
        }
        _ => (0..count).map(|index| Ok(Datum::Bytes(array.text_bytes(index)?.into()))).collect::<Result<_>>()?,
    };
    nest(elements, array.shape(), budget).map(Some)
}

pub(super) fn open_tensor<'de>(tensor: &Tensor, budget: &Budget<'de>) -> Result<Datum<'de>> {
    use DType::*;
    budget.meet(tensor);
    budget.spend(tensor.element_count(), NODE)?;
    budget.allocate(tensor.element_count(), size_of::<Datum>())?;
    let elements = match tensor.dtype() {
        Bool => elements!(tensor, bool, Datum::Bool),
        Int8 | Int16 | Int32 | Int64 | UInt8 | UInt16 | UInt32 => elements!(tensor, i64, Datum::Signed),
        UInt64 => elements!(tensor, u64, unsigned),
        Complex32 | BComplex32 | Complex64 | Complex128 => elements!(tensor, Complex<f64>, Datum::from),
        _ => elements!(tensor, f64, Datum::Float),
    };
    nest(elements, tensor.shape(), budget)
}

/// Groups the elements into rows, from the last dimension to the first.
fn nest<'de>(mut level: Vec<Datum<'de>>, shape: &[usize], budget: &Budget<'de>) -> Result<Datum<'de>> {
    budget.check_depth(shape.len())?;
    for (axis, &size) in shape.iter().enumerate().rev() {
        let rows = shape[..axis].iter().fold(1usize, |rows, &size| rows.saturating_mul(size));
        budget.spend(rows, NODE)?;
        budget.allocate(rows, size_of::<Datum>())?;
        let mut items = level.into_iter();
        level = (0..rows).map(|_| Datum::Computed(items.by_ref().take(size).collect())).collect();
    }
    level.pop().ok_or_else(|| Error::new(ErrorCode::NoData, "the array has fewer elements than its shape"))
}
