sources:
  - name: raw
    tables:
      - name: spans
        description: One row per distinct copy of a span, with all that the export had, prompt text included.
        columns:
          - name: trace_id
            description: The trace.
          - name: span_id
            description: The span, within its trace.
          - name: parent_span_id
            description: The parent, or NULL for a root.
          - name: name
            description: The span's name.
          - name: kind
            description: The OTLP span kind, from 0 to 5.
          - name: start_ns
            description: The start, in nanoseconds since 1970.
          - name: end_ns
            description: The end, in nanoseconds since 1970.
          - name: status_code
            description: 0 unset, 1 ok, 2 error.
          - name: status_message
            description: The status's description.
          - name: attributes
            description: Every attribute, as text. Arrays and maps are JSON.
          - name: attribute_types
            description: >
              A letter for each attribute, in order: s string, i integer, d double, b boolean, j JSON, y base64, n null,
              t a table's own column that may hold a prompt.
          - name: resource
            description: The resource's attributes, as a JSON object.
          - name: scope_name
            description: The instrumentation scope.
          - name: scope_version
            description: Its version.
          - name: scope_attributes
            description: Its attributes, as a JSON object.
          - name: events
            description: The span's events, each with its attributes as a JSON object.
          - name: links
            description: The span's links, as a JSON list.
          - name: trace_state
            description: The W3C trace state.
          - name: flags
            description: The OTLP span flags.
          - name: dropped_attributes
            description: Attributes that the SDK's limits dropped.
          - name: dropped_events
            description: Events that they dropped.
          - name: dropped_links
            description: Links that they dropped.
          - name: load_id
            description: The load of one file, in order.
          - name: loaded_at
            description: When it was loaded.
      - name: events
        description: >
          One row per event that came apart from its span: an OTLP log record, or a tracing product's score.
        columns:
          - name: trace_id
            description: The trace.
          - name: span_id
            description: The span, within its trace.
          - name: time_ns
            description: When it happened, in nanoseconds since 1970.
          - name: name
            description: The event's name.
          - name: attributes
            description: Its attributes, as a JSON object.
          - name: body
            description: A log record's body, as JSON.
          - name: load_id
            description: The load of one file, in order.
          - name: loaded_at
            description: When it was loaded.
      - name: labels
        description: One row per row of a label file that was new or changed when the file was read.
        columns:
          - name: load_id
            description: The load of one file, in order.
          - name: loaded_at
            description: When it was loaded.
          - name: position
            description: The row's place in its file.
          - name: labelled_at
            description: When the label says that it was made.
          - name: cells
            description: The row's other non-empty cells, by column name.
          - name: digest
            description: Identifies the row as it was written, so that a fixed reader can correct it in its place.
          - name: file_id
            description: Identifies the label file through its edits and moves.
          - name: modified_ns
            description: When the file was saved, in nanoseconds since 1970.
          - name: settled_columns
            description: The cells that a store of format 1 or 2 held. None of them is ever taken for a repeat.
      - name: loads
        description: One row per file that was read.
        columns:
          - name: load_id
            description: The load of one file, in order.
          - name: loaded_at
            description: When it was loaded.
          - name: file
            description: Its path or address when it was last given, or `-` for standard input.
          - name: bytes
            description: Its size.
          - name: modified_ns
            description: Its time of last change. With the path and size, this is how an unchanged file is known.
          - name: status
            description: >
              `loaded`; `cut_off`, while its last record may be finished; `skipped`, when it is no export; `refused`; or
              `unread`.
          - name: format
            description: The format that its content showed.
          - name: spans
            description: Spans read, duplicates included.
          - name: events
            description: Events read.
          - name: labels
            description: Label rows read.
          - name: rejects
            description: Records newly set aside.
          - name: seconds
            description: Time spent reading it.
          - name: version
            description: The spanhouse that read it.
          - name: readers
            description: >
              The version of each format's reader that read it, and `unrecognised` if some or all of it was in no
              format. It is read again when one of these changes. `[scores]` stands for that setting.
          - name: reason
            description: Why it was skipped, if more is known than that it is no export.
          - name: is_named
            description: Whether it was given by its own path, and not found in a folder, a glob or an archive.
          - name: changed_ns
            description: When the filesystem last changed it, which shows a replacement of the same size and time.
          - name: checksum
            description: Of a label file, or of the bytes before `resume_byte`.
          - name: resume_byte
            description: Where reading goes on if a large file is only appended to.
          - name: resume_line
            description: The number of the line or record there.
          - name: content_digest
            description: Of a file on disk, by which it is known again in a fresh checkout.
      - name: rejects
        description: One row per record that could not be read.
        columns:
          - name: load_id
            description: The load of one file, in order.
          - name: file
            description: The file that holds it.
          - name: position
            description: Where in the file.
          - name: reason
            description: What is wrong. It never quotes prompt text.
          - name: digest
            description: Identifies the record, so that it is listed once.
      - name: builds
        description: One row per build that got as far as the models.
        columns:
          - name: build_id
            description: The build, in order.
          - name: started_at
            description: The build's clock.
          - name: seconds
            description: How long it took.
          - name: status
            description: "`published`; `held_back`, by a test; or `failed`."
          - name: new_spans
            description: Spans that it loaded.
          - name: models_built
            description: Models that it ran.
          - name: tests_failed
            description: Tests and decisions that failed.
          - name: error
            description: Why a model failed.
      - name: model_builds
        description: One row per build and model that it ran.
        columns:
          - name: build_id
            description: The build, in order.
          - name: model
            description: The model.
          - name: rows
            description: Rows stored afterwards; NULL for a model that stores none.
          - name: seconds
            description: Time spent, summed over slices.
      - name: test_results
        description: One row per build and test.
        columns:
          - name: build_id
            description: The build, in order.
          - name: test
            description: The test's name.
          - name: kind
            description: "`data`, `unit`, `decision` or `freshness`."
          - name: status
            description: "`pass`, `warn`, `fail` or `error`."
          - name: failures
            description: Offending rows.
          - name: seconds
            description: Time spent; 0 when it had already passed on the same rows.
          - name: reason
            description: The test's description or reason, or why it could not run.
      - name: finding_changes
        description: One row per publication and finding whose status it was the first to give.
        columns:
          - name: build_id
            description: The build that published it.
          - name: announced_at
            description: The build's clock.
          - name: id
            description: The finding's `id`, in `findings` or `past_findings`.
          - name: status
            description: Its status then. The passing of `new` or `worse` into `ongoing` is not recorded.
          - name: changed_on
            description: The day on which the change took place, by the data.
          - name: kind
            description: The kind of finding.
          - name: workload
            description: Its workload.
          - name: design
            description: Its design, if it has one.
          - name: subject
            description: Its subject. `forget` empties this in every row, since it may name a user.
          - name: headline
            description: What it said then. `forget` empties this too.
          - name: folded_ids
            description: The findings that were told as part of it.
