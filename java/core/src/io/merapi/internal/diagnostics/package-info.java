/** Tells the user what happened: logging, traces, the profile and Flight Recorder events. Not public API. */
package io.merapi.internal.diagnostics;
