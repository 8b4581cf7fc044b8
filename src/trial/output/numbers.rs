//! The numbers in a line of output.

#[derive(Debug, Clone, Copy)]
pub(super) struct PrintedNumber<'a> {
    text: &'a str,
    pub value: f64,
}

impl PrintedNumber<'_> {
    pub(super) fn digits(self) -> usize {
        let mantissa = self.text.bytes().take_while(|byte| !byte.is_ascii_alphabetic());
        mantissa.filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0').count()
    }

    /// Relative to the larger of the two.
    pub(super) fn distance(self, other: Self) -> f64 {
        match (self.value - other.value).abs() / self.value.abs().max(other.value.abs()) {
            _ if self.text == other.text || (self.value == 0.0 && other.value == 0.0) => 0.0,
            // They have more digits than a double holds.
            0.0 if self.digits().min(other.digits()) > 15 => f64::EPSILON,
            distance if distance.is_nan() => f64::INFINITY,
            distance => distance,
        }
    }
}

/// The numbers of two lines side by side; `None` if the lines differ in more than numbers and spaces.
pub(super) fn paired<'a>(one: &'a str, other: &'a str) -> Option<Vec<[PrintedNumber<'a>; 2]>> {
    let ((words, ones), (other_words, others)) = (split(one), split(other));
    (words == other_words).then(|| ones.into_iter().zip(others).map(Into::into).collect())
}

/// The line without spaces and with a line feed for each number, and the numbers.
fn split(line: &str) -> (String, Vec<PrintedNumber<'_>>) {
    let (mut words, mut numbers, mut rest, mut is_in_a_word) = (String::new(), Vec::new(), line, false);
    while let Some(next) = rest.chars().next() {
        if let Some(number) = number_at(rest).filter(|_| !is_in_a_word) {
            words.push('\n');
            numbers.push(number);
            rest = &rest[number.text.len()..];
        } else {
            words.extend(Some(next).filter(|next| !next.is_whitespace()));
            is_in_a_word = next.is_alphanumeric() || next == '_';
            rest = &rest[next.len_utf8()..];
        }
    }
    (words, numbers)
}

fn number_at(text: &str) -> Option<PrintedNumber<'_>> {
    let bytes = text.as_bytes();
    let after = |at: usize, any_of: &[u8]| at + usize::from(bytes.get(at).is_some_and(|byte| any_of.contains(byte)));
    let after_digits = |at: usize| at + bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mantissa = after_digits(after(after_digits(after(0, b"+-")), b"."));
    let letter = after(mantissa, b"eEdD");
    let exponent = after_digits(after(letter, b"+-"));
    let has_exponent = letter > mantissa && bytes[exponent - 1].is_ascii_digit();
    let text = &text[..if has_exponent { exponent } else { mantissa }];
    Some(PrintedNumber { text, value: text.replace(['d', 'D'], "e").parse().ok()? })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn numbers_are_read_as_c_and_fortran_print_them() {
        let values: Vec<f64> =
            split("x2=-1.5e-3, .5 0.1D+02-3. 7days a1b2 e - .").1.iter().map(|it| it.value).collect();
        assert_eq!(values, [-1.5e-3, 0.5, 10.0, -3.0, 7.0]);
    }

    #[test]
    fn a_long_checksum_differs_in_its_last_digit_and_zero_has_no_sign() {
        let distance = |one, other| paired(one, other).map(|pairs| pairs[0][0].distance(pairs[0][1]));
        assert!(distance("18446744073709551615", "18446744073709551614") > Some(0.0));
        assert_eq!(
            [distance("-0.00", " 0.00"), distance("4", "5"), distance("1.0", "nan")],
            [Some(0.0), Some(0.2), None]
        );
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded(256))]

        #[test]
        fn any_line_equals_itself(line in "[-+.0-9eEdé x]{0,30}") {
            prop_assert!(paired(&line, &line).unwrap().iter().all(|[one, other]| one.distance(*other) == 0.0));
        }
    }
}
