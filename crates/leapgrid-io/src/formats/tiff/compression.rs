//! TIFF's compression codes: those that are supported, and the error for the others.

use crate::formats::png::DEFLATE_RATIO;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Compression {
    None,
    Lzw,
    Deflate,
    PackBits,
    #[cfg(feature = "zstd")]
    Zstd,
}

impl Compression {
    pub fn from_code(code: usize) -> Result<Self> {
        let name = match code {
            1 => return Ok(Self::None),
            5 => return Ok(Self::Lzw),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            #[cfg(feature = "zstd")]
            50000 => return Ok(Self::Zstd),
            #[cfg(not(feature = "zstd"))]
            50000 => return Err(unread_by("this build of leapgrid", "zstd compression")),
            2..=4 => "CCITT",
            6 | 7 => "JPEG",
            34712 => "JPEG 2000",
            34887 => "LERC",
            34925 => "LZMA",
            50001 => "WebP",
            50002 | 52546 => "JPEG XL",
            _ => return Err(unsupported(&format!("compression {code}"))),
        };
        Err(unsupported(&format!("{name} compression")))
    }

    /// The most bytes that one stored byte can stand for.
    pub fn greatest_ratio(self) -> u64 {
        match self {
            Self::None => 1,
            Self::PackBits => 64,
            Self::Deflate => DEFLATE_RATIO,
            Self::Lzw => 4096,
            #[cfg(feature = "zstd")]
            Self::Zstd => 32768,
        }
    }
}

pub(super) fn unsupported(what: &str) -> Error {
    unread_by("leapgrid", what)
}

fn unread_by(reader: &str, what: &str) -> Error {
    Error::unsupported(format!(
        "this TIFF uses {what}, which {reader} does not read; \
         convert it with `gdal_translate -co COMPRESS=DEFLATE IN.tif OUT.tif`"
    ))
}
