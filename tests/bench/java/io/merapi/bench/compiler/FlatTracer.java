package io.merapi.bench.compiler;

import static io.merapi.samples.raytracer.Shape.MISS;
import static io.merapi.samples.raytracer.Tracer.CLEARANCE;
import static io.merapi.samples.raytracer.Tracer.HAZE_DISTANCE;
import static io.merapi.samples.raytracer.Tracer.MAX_BOUNCES;
import static io.merapi.samples.raytracer.Tracer.SUN_WIDTH;

import io.merapi.Kernel;
import io.merapi.samples.raytracer.Material;
import io.merapi.samples.raytracer.Scene;
import io.merapi.samples.raytracer.Shape;
import io.merapi.samples.raytracer.Vec3;

/**
 * The sample's tracer as one would write it for a tool that has no objects: shapes in primitive arrays, vectors as
 * three floats, and the same arithmetic in the same order.
 */
@SuppressWarnings({"checkstyle:MethodLength", "checkstyle:OneStatementPerLine"}) // what flattening does to code
final class FlatTracer extends Kernel {
    private static final int SPHERE = 0;
    private static final int PEDESTAL = 1;
    private static final int FLOOR = 2;

    final int[] pixels;
    private final int width, height, samples;
    private final int[] kinds;
    /** For each shape x, y, z and radius. */
    private final float[] geometry;
    /** For each shape two materials, each of red, green, blue and mirror. Only a floor has a second. */
    private final float[] materials;
    private final float eyeX, eyeY, eyeZ, forwardX, forwardY, forwardZ, rightX, rightY, rightZ, upX, upY, upZ;
    private final float sunX, sunY, sunZ, sunR, sunG, sunB, horizonR, horizonG, horizonB, zenithR, zenithG, zenithB;

    FlatTracer(Scene scene, int width, int height, int samples) {
        this.width = width;
        this.height = height;
        this.samples = samples;
        pixels = new int[width * height];
        kinds = new int[scene.shapes().length];
        geometry = new float[4 * kinds.length];
        materials = new float[8 * kinds.length];
        for (int s = 0; s < kinds.length; s++) {
            flatten(s, scene.shapes()[s]);
        }
        Vec3 v = scene.camera().eye(); eyeX = v.x(); eyeY = v.y(); eyeZ = v.z();
        v = scene.camera().forward(); forwardX = v.x(); forwardY = v.y(); forwardZ = v.z();
        v = scene.camera().right(); rightX = v.x(); rightY = v.y(); rightZ = v.z();
        v = scene.camera().up(); upX = v.x(); upY = v.y(); upZ = v.z();
        v = scene.sun(); sunX = v.x(); sunY = v.y(); sunZ = v.z();
        v = scene.sunlight(); sunR = v.x(); sunG = v.y(); sunB = v.z();
        v = scene.horizon(); horizonR = v.x(); horizonG = v.y(); horizonB = v.z();
        v = scene.zenith(); zenithR = v.x(); zenithG = v.y(); zenithB = v.z();
    }

    private void flatten(int s, Shape shape) {
        Material first = shape.materialAt(Vec3.ZERO);
        put(materials, 8 * s, first.color(), first.mirror());
        if (shape instanceof Shape.Sphere sphere) {
            kinds[s] = SPHERE;
            put(geometry, 4 * s, sphere.center(), sphere.radius());
        } else if (shape instanceof Shape.Pedestal pedestal) {
            kinds[s] = PEDESTAL;
            put(geometry, 4 * s, pedestal.top(), pedestal.radius());
        } else {
            Material odd = ((Shape.Floor) shape).odd();
            kinds[s] = FLOOR;
            put(materials, 8 * s + 4, odd.color(), odd.mirror());
        }
    }

    private static void put(float[] table, int at, Vec3 three, float fourth) {
        System.arraycopy(new float[] {three.x(), three.y(), three.z(), fourth}, 0, table, at, 4);
    }

    @Override
    public void run() {
        int x = getGlobalId(0);
        int y = getGlobalId(1);
        int state = (y * width + x) * 0x9E3779B9;
        float sumR = 0, sumG = 0, sumB = 0;
        for (int sample = 0; sample < samples; sample++) {
            float across = (x - width / 2 + noise(state = step(state))) / height;
            float upwards = (height / 2 - y + noise(state = step(state))) / height;
            float ox = eyeX, oy = eyeY, oz = eyeZ;
            float dx = forwardX + rightX * across + upX * upwards;
            float dy = forwardY + rightY * across + upY * upwards;
            float dz = forwardZ + rightZ * across + upZ * upwards;
            float scale = inverseLength(dx, dy, dz);
            dx *= scale; dy *= scale; dz *= scale;
            float r = 0, g = 0, b = 0;
            float filterR = 1, filterG = 1, filterB = 1;
            for (int bounce = 0; bounce < MAX_BOUNCES; bounce++) {
                int hit = -1;
                float nearest = MISS;
                for (int s = 0; s < kinds.length; s++) {
                    float distance = distance(s, ox, oy, oz, dx, dy, dz);
                    if (distance < nearest) {
                        nearest = distance;
                        hit = s;
                    }
                }
                if (hit < 0) {
                    float glare = Math.max(dx * sunX + dy * sunY + dz * sunZ - 0.985f, 0) * 300;
                    float low = lowness(dy);
                    r += filterR * (mix(zenithR, horizonR, low) + sunR * (glare * glare));
                    g += filterG * (mix(zenithG, horizonG, low) + sunG * (glare * glare));
                    b += filterB * (mix(zenithB, horizonB, low) + sunB * (glare * glare));
                    break;
                }
                float far = nearest / HAZE_DISTANCE;
                float clear = 1 / (1 + far * far * far);
                r += filterR * horizonR * (1 - clear);
                g += filterG * horizonG * (1 - clear);
                b += filterB * horizonB * (1 - clear);

                ox += dx * nearest; oy += dy * nearest; oz += dz * nearest;
                float nx = 0, ny = 1, nz = 0;
                int material = 8 * hit;
                int kind = kinds[hit];
                if (kind == FLOOR) {
                    material += ((int) Math.floor(ox) + (int) Math.floor(oz)) % 2 == 0 ? 0 : 4;
                } else {
                    float above = oy - geometry[4 * hit + 1];
                    if (kind == SPHERE || above <= -1e-4f) {
                        nx = ox - geometry[4 * hit]; ny = kind == SPHERE ? above : 0; nz = oz - geometry[4 * hit + 2];
                        scale = inverseLength(nx, ny, nz);
                        nx *= scale; ny *= scale; nz *= scale;
                    }
                }
                float colorR = materials[material], colorG = materials[material + 1], colorB = materials[material + 2];
                float mirror = materials[material + 3];
                ox += nx * CLEARANCE; oy += ny * CLEARANCE; oz += nz * CLEARANCE;
                float facing = dx * nx + dy * ny + dz * nz;
                float slant = 1 + facing;
                float mirrored = mirror + (1 - mirror) * slant * slant * slant * slant * slant;

                float lx = sunX + noise(state = step(state)) * SUN_WIDTH;
                float ly = sunY + noise(state = step(state)) * SUN_WIDTH;
                float lz = sunZ + noise(state = step(state)) * SUN_WIDTH;
                scale = inverseLength(lx, ly, lz);
                lx *= scale; ly *= scale; lz *= scale;
                float kx = noise(state = step(state)), ky = noise(state = step(state)), kz = noise(state = step(state));
                scale = inverseLength(kx, ky, kz);
                kx = nx + kx * scale * 0.99f; ky = ny + ky * scale * 0.99f; kz = nz + kz * scale * 0.99f;
                scale = inverseLength(kx, ky, kz);
                kx *= scale; ky *= scale; kz *= scale;
                float incidence = nx * lx + ny * ly + nz * lz;
                float dayR = 0, dayG = 0, dayB = 0;
                if (incidence > 0 && !blocked(ox, oy, oz, lx, ly, lz)) {
                    dayR = sunR * incidence; dayG = sunG * incidence; dayB = sunB * incidence;
                }
                if (blocked(ox, oy, oz, kx, ky, kz)) {
                    dayR += horizonR * 0.12f; dayG += horizonG * 0.12f; dayB += horizonB * 0.12f;
                } else {
                    float low = lowness(ky);
                    dayR += mix(zenithR, horizonR, low);
                    dayG += mix(zenithG, horizonG, low);
                    dayB += mix(zenithB, horizonB, low);
                }

                r += filterR * (colorR * dayR) * (clear * (1 - mirrored));
                g += filterG * (colorG * dayG) * (clear * (1 - mirrored));
                b += filterB * (colorB * dayB) * (clear * (1 - mirrored));
                filterR = filterR * mix(1, colorR, mirror) * (clear * mirrored);
                filterG = filterG * mix(1, colorG, mirror) * (clear * mirrored);
                filterB = filterB * mix(1, colorB, mirror) * (clear * mirrored);
                dx -= nx * (2 * facing); dy -= ny * (2 * facing); dz -= nz * (2 * facing);
                scale = inverseLength(dx, dy, dz);
                dx *= scale; dy *= scale; dz *= scale;
            }
            sumR += r; sumG += g; sumB += b;
        }
        float share = 1f / samples;
        pixels[y * width + x] = level(sumR * share) << 16 | level(sumG * share) << 8 | level(sumB * share);
    }

    private boolean blocked(float ox, float oy, float oz, float dx, float dy, float dz) {
        for (int s = 0; s < kinds.length; s++) {
            if (distance(s, ox, oy, oz, dx, dy, dz) < MISS) {
                return true;
            }
        }
        return false;
    }

    private float distance(int s, float ox, float oy, float oz, float dx, float dy, float dz) {
        int kind = kinds[s];
        if (kind == FLOOR) {
            return dy < 0 ? -oy / dy : MISS;
        }
        float tx = geometry[4 * s] - ox, ty = geometry[4 * s + 1] - oy, tz = geometry[4 * s + 2] - oz;
        float radius = geometry[4 * s + 3];
        if (kind == SPHERE) {
            float along = tx * dx + ty * dy + tz * dz;
            float halfChordSquared = along * along - (tx * tx + ty * ty + tz * tz) + radius * radius;
            return along > 0 && halfChordSquared > 0 ? along - (float) Math.sqrt(halfChordSquared) : MISS;
        }
        if (ty < 0 && dy < 0) {
            float toLid = ty / dy;
            float cx = dx * toLid - tx, cy = dy * toLid - ty, cz = dz * toLid - tz;
            if (cx * cx + cy * cy + cz * cz < radius * radius) {
                return toLid;
            }
        }
        float level = dx * dx + dz * dz;
        float along = tx * dx + tz * dz;
        float outside = tx * tx + tz * tz - radius * radius;
        float discriminant = along * along - level * outside;
        if (along <= 0 || outside <= 0 || discriminant <= 0) {
            return MISS;
        }
        float toSide = (along - (float) Math.sqrt(discriminant)) / level;
        return dy * toSide < ty ? toSide : MISS;
    }

    private static int step(int state) {
        return state * 747796405 + 1;
    }

    private static float noise(int state) {
        return ((state ^ state >>> 15) * 0x2C1B3C6D >> 8) * 0x1p-24f;
    }

    private static float inverseLength(float x, float y, float z) {
        return 1 / (float) Math.sqrt(x * x + y * y + z * z);
    }

    private static float lowness(float y) {
        float low = 1 - Math.max(y, 0);
        return low * low * low * low;
    }

    private static float mix(float from, float to, float share) {
        return from + (to - from) * share;
    }

    private static int level(float light) {
        return Math.min(255, (int) (255 * (float) Math.sqrt(light)));
    }
}
