//! The files that a command writes. They are claimed before the work, and appear together after it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use leapgrid_io::picture::{Picture, PictureFormat};
use leapgrid_io::{Map, Outputs, RasterOutput};

use crate::Console;
use crate::job::Needs;

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub struct Files {
    outputs: Outputs,
    picture: Option<(PathBuf, PictureFormat)>,
    raster: Option<RasterOutput>,
}

impl Files {
    pub fn claim(inputs: &[&Path], picture: Option<&Path>, needs: &Needs) -> Result<Self> {
        let paths: Vec<_> = picture.iter().chain(&needs.other_outputs).collect();
        ensure!(
            paths.iter().all(|path| path.as_os_str() != "-"),
            "an output file needs a name, not -; standard output holds the answer"
        );
        if !paths.is_empty() || needs.raster.is_some() {
            clean_up_on_interrupt();
        }
        let picture = picture.map(|path| {
            let format = PictureFormat::from_path(path).map(|format| (path.to_owned(), format));
            format
                .with_context(|| format!("{}: a picture must end in .png or .svg", path.display()))
        });
        let mut files =
            Self { outputs: Outputs::new(inputs), picture: picture.transpose()?, raster: None };
        paths.into_iter().try_for_each(|path| files.outputs.claim(path))?;
        Ok(files)
    }

    /// Claims the raster, which only the map can tell to be possible.
    pub fn claim_raster(&mut self, path: &Path, map: &Map, console: &mut Console) -> Result<()> {
        let raster = RasterOutput::new(path, map, &mut self.outputs)?;
        raster.warnings().iter().for_each(|warning| console.warn(warning));
        self.raster = Some(raster);
        Ok(())
    }

    /// Writes the raster, if one was claimed, from rows whose cells are `nodata` or 0 to `max`.
    pub fn write_raster(
        &mut self,
        console: &Console,
        nodata: i32,
        max: usize,
        fill_rows: impl Fn(usize, &mut [i32]) -> leapgrid::Result<()> + Sync,
    ) -> Result<()> {
        let Some(raster) = self.raster.take() else { return Ok(()) };
        let max = i32::try_from(max).unwrap_or(i32::MAX);
        Ok(console.during("writing", || raster.write(&mut self.outputs, nodata, max, fill_rows))?)
    }

    /// Writes `path`, if there is one.
    pub fn write(
        &mut self,
        path: Option<&Path>,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        Ok(path.map_or(Ok(()), |path| self.outputs.write(path, |file| Ok(content(file)?)))?)
    }

    /// Draws the picture, if one was asked for, and puts all the files in their places.
    pub fn finish(
        mut self,
        console: &Console,
        draw: impl FnOnce() -> Result<Picture>,
    ) -> Result<()> {
        if let Some((path, format)) = self.picture.take() {
            console.during("drawing", || {
                let picture = draw()?;
                self.write(Some(&path), |file| picture.write(format, file))
            })?;
        }
        Ok(self.outputs.commit()?)
    }
}

fn clean_up_on_interrupt() {
    // This fails if an earlier command in the same process has set it, which is as good.
    let _ = ctrlc::set_handler(|| {
        leapgrid_io::remove_pending_files();
        std::process::exit(INTERRUPTED);
    });
}
