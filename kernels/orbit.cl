// The distance of a body from its sun, by Newton's method on Kepler's equation, in doubles. Each
// has a share of its period that has passed, and twice its eccentricity.
//
//   clpipe run orbit.cl orbit --global=65536 in:double2:65536=random out:double:65536

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void orbit(global const double2 *bodies, global double *distances)
{
    size_t i = get_global_id(0);
    double mean = 2 * M_PI * bodies[i].x, eccentricity = 0.5 * bodies[i].y, anomaly = mean;

    for (int step = 0; step < 8; step++)
        anomaly -= (anomaly - eccentricity * sin(anomaly) - mean) / (1 - eccentricity * cos(anomaly));
    distances[i] = cbrt(1 + eccentricity) * (1 - eccentricity * cos(anomaly));
}
