//! ODT, RTF and old Office files, which LibreOffice turns into DOCX or XLSX. No Rust crate reads their numbering, tracked
//! changes and struck or hidden cells, and without those a deleted sentence could become a rule.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::document::block::Refusal;

const TIME_LIMIT: Duration = Duration::from_secs(180);
const PROGRAMS: [&str; 4] = [
    "soffice",
    "libreoffice",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
];

pub fn convert(bytes: &[u8], extension: &str, target: &str) -> Result<Vec<u8>, Refusal> {
    let failed = |cause: std::io::Error| {
        format!("it could not be converted ({cause}); save it as .{target}")
    };
    let folder = tempfile::tempdir().map_err(failed)?;
    let input = folder.path().join("document").with_extension(extension);
    std::fs::write(&input, bytes).map_err(failed)?;
    // A profile of its own keeps this apart from a LibreOffice that the user has open.
    let profile = folder
        .path()
        .join("profile")
        .to_string_lossy()
        .replace('\\', "/")
        .replace(' ', "%20");
    let start = |program: &&str| {
        let mut command = Command::new(program);
        command.arg(format!(
            "-env:UserInstallation=file:///{}",
            profile.trim_start_matches('/')
        ));
        command
            .args(["--headless", "--convert-to", target, "--outdir"])
            .arg(folder.path())
            .arg(&input);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .ok()
    };
    let mut child = PROGRAMS.iter().find_map(start).ok_or_else(|| {
        format!(
            "reading .{extension} files needs LibreOffice; install it, or save the file as .{target}"
        )
    })?;
    let started = Instant::now();
    while child.try_wait().map_err(failed)?.is_none() {
        if started.elapsed() > TIME_LIMIT {
            child.kill().and_then(|()| child.wait()).map_err(failed)?;
            return Err(failed(std::io::ErrorKind::TimedOut.into()));
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    std::fs::read(input.with_extension(target)).map_err(|_| {
        format!("LibreOffice cannot open it, so it is damaged or encrypted; save it as .{target} with no password")
    })
}
