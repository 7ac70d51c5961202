#pragma once

// Each prints one table as Markdown. The working folder is the build's.
namespace flinch::bench {

/// The workloads beside their peers and targets.
void print_cpu_peers(int threads);
void print_gl_peers();

void print_thread_scaling();

/// Whole-frame effects, the smooth filter and rain against their limits on the CPU.
void print_effect_limits();

void print_worst_frames();

/// Sizes, formats, options and extreme scenes, beside a copy and, on the CPU, OpenCV.
void print_cpu_inputs();
void print_gl_inputs();

/// The gallery's scenes through each way of calling Flinch.
void print_faces();

/// A small picture through the command line, beside libvips's own.
void print_start_up();
void print_batch();

void print_growth();

/// Bending a mesh beside three.js.
void print_surface_peers();

/// Whole commands beside ffmpeg.
void print_video_peers();

}  // namespace flinch::bench
