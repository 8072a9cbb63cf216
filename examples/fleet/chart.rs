use std::error::Error;
use std::path::Path;

use plotters::prelude::*;

use crate::server::{CAPACITY, OUTAGE_SECONDS};
use crate::simulation::{Report, SECONDS};

const LOAD: RGBColor = RGBColor(31, 95, 168);
const OUTAGE: RGBColor = RGBColor(253, 226, 220);
const LIMIT: RGBColor = RGBColor(120, 120, 120);

/// One panel for each report, all on the same scale.
pub fn draw(path: &Path, reports: &[(&str, Report)]) -> Result<(), Box<dyn Error>> {
    let page = SVGBackend::new(path, (960, 860)).into_drawing_area();
    page.fill(&WHITE)?;
    let title = "Requests a second. Shaded: the outage. Grey line: the server's capacity.";
    let panels = page
        .margin(10, 0, 0, 0)
        .titled(title, ("sans-serif", 22))?
        .split_evenly((reports.len().div_ceil(2), 2));
    let top = reports
        .iter()
        .flat_map(|(_, report)| &report.load)
        .max()
        .map_or(0, |peak| peak + peak / 20);

    for (panel, (name, report)) in panels.iter().zip(reports) {
        let mut chart = ChartBuilder::on(panel)
            .caption(*name, ("sans-serif", 19))
            .margin(8)
            .margin_right(24)
            .x_label_area_size(22)
            .y_label_area_size(46)
            .build_cartesian_2d(0..SECONDS, 0..top)?;
        chart.draw_series([Rectangle::new(
            [(OUTAGE_SECONDS.start, 0), (OUTAGE_SECONDS.end, top)],
            OUTAGE.filled(),
        )])?;
        chart
            .configure_mesh()
            .disable_mesh()
            .label_style(("sans-serif", 15))
            .x_labels(6)
            .y_labels(5)
            .x_label_formatter(&|second| format!("{second} s"))
            .y_label_formatter(&|load| format!("{}k", load / 1000))
            .draw()?;
        chart.draw_series(LineSeries::new([(0, CAPACITY), (SECONDS, CAPACITY)], LIMIT))?;
        chart.draw_series(LineSeries::new(
            (0..).zip(report.load.iter().copied()),
            LOAD.stroke_width(2),
        ))?;
    }
    Ok(page.present()?)
}
