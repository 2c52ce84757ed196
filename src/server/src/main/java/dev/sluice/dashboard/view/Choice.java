package dev.sluice.dashboard.view;

import io.quarkus.qute.TemplateData;

/** An option of a select. */
@TemplateData
public record Choice(String name, boolean chosen) {}
