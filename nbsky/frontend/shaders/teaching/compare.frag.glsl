#version 300 es
// Marks one pixel of an answer against the target.
//
// A pixel that differs is forgiven if it lies on an edge that both pictures have in the same place, however each
// smooths it. To tell, walk across the edge and add up the differences. Smoothing takes from one side what it gives
// to the other, so the sum stays small. An edge that has moved by n pixels adds up to n times its contrast.
precision highp float;
uniform highp sampler2D answer;
uniform highp sampler2D target; // from shown.frag.glsl
uniform float allowed;
out vec4 color; // how far apart the colours are, whether the answer and the target vary, and the mark

const float SAME = 0.0, FORGIVEN = 1.0, NEAR = 2.0, WRONG = 3.0, NOT_A_NUMBER = 4.0;

#define TOLERANCE (allowed + 0.51 / 255.0) // the target has been rounded
const int REACH = 6;     // steps each way
const float SLACK = 0.8; // pixels that an edge may move: `<` for `<=` moves a diagonal by 0.71
// Smoothing on one side only, as smoothstep(r, r + w, d) does, moves an edge by half the difference in width.
// For a smoothstep s, the integral of s (1 - s) is its half width divided by this.
const float HALF_WIDTH = 3.89;
const float MOST_SMOOTHING = 3.5;

// On a shape at least ROOM pixels across, this much is under 4% of its radius: as likely smoothing as a mistake.
const float ROOMY_SLACK = 1.8;
const float ROOM = 90.0;
// An edge that has moved this far is wrong, but probably only by a rounded number.
const float NEAR_SLACK = 3.5;

#include "teaching/not-a-number.glsl"

vec3 shown(highp sampler2D picture, ivec2 at) {
    return clamped(texelFetch(picture, clamp(at, ivec2(0), textureSize(picture, 0) - 1), 0).rgb);
}

// Whether the target has one clear edge here, with a plain stretch on either side.
bool isRoomy(ivec2 centre, ivec2 stride, float contrast) {
    vec3 before = shown(target, centre - REACH * stride), after = shown(target, centre + REACH * stride);
    float stray = 0.0;
    for (float share = 0.125; share <= 1.0; share += 0.125) {
        ivec2 far = ivec2(normalize(vec2(stride)) * ROOM * share);
        stray = max(stray, max(distance(shown(target, centre - far), before), distance(shown(target, centre + far), after)));
    }
    return distance(before, after) > 0.75 * contrast && stray < 0.25 * contrast;
}

float markEdge(ivec2 centre, ivec2 stride) {
    vec3 low = vec3(1.0), high = vec3(0.0), sum = vec3(0.0), least = vec3(0.0), most = vec3(0.0), squares = vec3(0.0);
    for (int i = -REACH; i <= REACH; i++) {
        vec3 a = shown(answer, centre + i * stride), b = shown(target, centre + i * stride);
        low = min(low, min(a, b));
        high = max(high, max(a, b));
        sum += a - b;
        least = min(least, sum);
        most = max(most, sum);
        squares += a * a - b * b;
    }
    vec3 contrast = max(high - low, TOLERANCE);
    // The sum of (a - low) (high - a), less the same for b: how much softer one picture is than the other.
    vec3 softer = abs((low + high) * sum - squares) * length(vec2(stride)) / (contrast * contrast);
    vec3 moved = ((most - least) * length(vec2(stride)) - 2.0 * TOLERANCE) / contrast - min(HALF_WIDTH * softer, MOST_SMOOTHING);
    float worst = max(max(moved.r, moved.g), moved.b);
    if (worst <= SLACK || (worst <= ROOMY_SLACK && isRoomy(centre, stride, length(contrast)))) return FORGIVEN;
    return worst <= NEAR_SLACK ? NEAR : WRONG;
}

// Whether the pictures differ as much all around. That is no edge, and it takes far fewer reads to find out.
bool isDeepInside(ivec2 at, vec3 gap) {
    for (int way = 0; way < 4; way++) {
        ivec2 near = at + 4 * (way < 2 ? ivec2(2 * way - 1, 0) : ivec2(0, 2 * way - 5));
        if (dot(shown(answer, near) - shown(target, near), gap) < 0.5 * dot(gap, gap)) return false;
    }
    return true;
}

float mark(ivec2 at) {
    if (any(notANumber(texelFetch(answer, at, 0).rgb)) && texelFetch(target, at, 0).a > 0.5) return NOT_A_NUMBER;
    vec3 gap = shown(answer, at) - shown(target, at);
    if (all(lessThanEqual(abs(gap), vec3(TOLERANCE)))) return SAME;
    if (isDeepInside(at, gap)) return WRONG;
    // Whichever way the edge runs, one of these crosses it nearly square on.
    float best = WRONG;
    for (int way = 0; way < 4 && best > FORGIVEN; way++) {
        best = min(best, markEdge(at, ivec2(min(way, 1), way == 0 ? 1 : way - 2)));
    }
    return best;
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec3 a = shown(answer, at), b = shown(target, at), gap = abs(a - b);
    float kind = mark(at);
    vec2 varies = vec2(a != shown(answer, ivec2(0)), b != shown(target, ivec2(0)));
    color = vec4(kind == NOT_A_NUMBER ? 1.0 : max(max(gap.r, gap.g), gap.b), varies, kind / 255.0);
}
