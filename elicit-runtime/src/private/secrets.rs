//! What the expansions call to keep a secret in.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{LastChoice, SecondChoice, TypeProbe};
use crate::call::round::Round;
use crate::value::secret::MASK;
use crate::value::traits::Elicitation;

pub use crate::value::secret::hides_secrets;

/// Writes `null` for a secret that has no name to be left out by.
pub fn serialize_hidden<T, S: Serializer>(_: &T, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_unit()
}

/// What `Debug` shows for a secret.
pub struct Masked;

impl fmt::Debug for Masked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MASK)
    }
}

impl<T: Elicitation> TypeProbe<T> {
    /// Tells the round of the secrets in a loaded value.
    pub fn note_secrets(&self, round: &Round, value: &T) {
        round.note_secrets(value, Some(T::SHAPE));
    }
}

impl<T: Serialize + ?Sized> SecondChoice<T> {
    /// A plain type may hold one that has secrets.
    pub fn note_secrets(&self, round: &Round, value: &T) {
        round.note_secrets(value, None);
    }
}

impl<T: ?Sized> LastChoice<T> {
    /// Nothing sees into this type.
    pub fn note_secrets(&self, _: &Round, _: &T) {}
}

/// The type has a secret field, whose name has this hash.
pub trait SecretField<const NAME: u64> {}

impl<T: SecretField<NAME> + ?Sized, const NAME: u64> SecretField<NAME> for &T {}
impl<T: SecretField<NAME> + ?Sized, const NAME: u64> SecretField<NAME> for Arc<T> {}
impl<T: SecretField<NAME> + ?Sized, const NAME: u64> SecretField<NAME> for Box<T> {}

/// Finds out whether the field that a placeholder names is a secret, as [`TypeProbe`] would.
pub struct FieldProbe<T: ?Sized, const NAME: u64>(PhantomData<fn(&T)>);
/// The second choice, for a field that is reached through `Deref`.
pub struct PointeeProbe<T: ?Sized, const NAME: u64>(PhantomData<fn(&T)>);
/// The last choice.
pub struct PublicField;
/// What a probe gives for a secret.
pub struct Secrecy;

/// The probe of one field of a value.
pub fn field_of<const NAME: u64, T: ?Sized>(_: &T) -> FieldProbe<T, NAME> {
    FieldProbe(PhantomData)
}

impl<T: ?Sized, const NAME: u64> Deref for FieldProbe<T, NAME> {
    type Target = PointeeProbe<T, NAME>;

    fn deref(&self) -> &Self::Target {
        &PointeeProbe(PhantomData)
    }
}

impl<T: ?Sized, const NAME: u64> Deref for PointeeProbe<T, NAME> {
    type Target = PublicField;

    fn deref(&self) -> &PublicField {
        &PublicField
    }
}

impl<T: SecretField<NAME> + ?Sized, const NAME: u64> FieldProbe<T, NAME> {
    /// The field is a secret.
    pub fn secrecy(&self) -> Secrecy {
        Secrecy
    }
}

impl<T: Deref<Target: SecretField<NAME>> + ?Sized, const NAME: u64> PointeeProbe<T, NAME> {
    /// The field is a secret.
    pub fn secrecy(&self) -> Secrecy {
        Secrecy
    }
}

impl PublicField {
    /// The field is no secret.
    pub fn secrecy(&self) {}
}

/// What a probe gives for a field that may be shown.
#[diagnostic::on_unimplemented(
    message = "a placeholder here names a `secret` field, which cannot be shown",
    label = "leave the secret out of this message"
)]
pub trait Showable {}

#[diagnostic::do_not_recommend]
impl Showable for () {}

/// Fails to compile for a secret.
pub fn showable(_: impl Showable) {}
